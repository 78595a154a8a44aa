import { expect, it } from 'vitest';
import { toDot } from './index.ts';
import { library, node } from './library.fixture.ts';

const shelf = node('Shelf', 'shelf');
const topology = library(shelf, node('Book', 'atlas', ['shelf']), node('Rule', 'rule', ['shelf']));

it('draws every node and edge of a view', () => {
  expect(toDot(topology.all).split('\n')).toEqual([
    'digraph topology {',
    '  "atlas" [label="atlas", shape=box];',
    '  "rule" [label="rule", shape=note];',
    '  "shelf" [label="shelf", shape=box];',
    '  "rule" -> "shelf" [style=dashed];',
    '  "shelf" -> "atlas";',
    '}',
    '',
  ]);
});

it('leaves out edges to nodes that are not drawn', () => {
  expect(toDot(topology.all, [shelf])).not.toContain('->');
});

it('keeps a label as text, whatever it holds', () => {
  const lines = ['say "hi" \\N\u001b', '&lt;\\'];
  expect(toDot(topology.all, [shelf], () => ({ lines, marked: true }))).toContain(
    String.raw`[label="say \"hi\" \\N \n&amp;lt;\\", shape=box, color=red, fontcolor=red];`,
  );
});
