import { expect, it } from 'vitest';
import { valuesAt } from './json-path.ts';

const object = {
  annotations: { 'a.b/c': 'dotted' },
  conditions: [
    { type: 'A', status: 'True' },
    { type: 'B', status: 'False' },
  ],
};

it.each([
  ['.annotations.a\\.b/c', ['dotted']],
  ['.annotations.a.b/c', []],
  ['.annotations.constructor', []],
  ['.conditions[1].type', ['B']],
  ['.conditions[*].type', ['A', 'B']],
  ['.conditions[?(@.type=="B")].status', ['False']],
  ['.conditions[?(@.type!="B")].status', ['True']],
  ['.missing[?(@.type=="B")].status', []],
])('finds %s', (path, expected) => {
  expect(valuesAt(object, path)).toEqual(expected);
});

it('refuses what it does not understand', () => {
  expect(() => valuesAt(object, '.conditions[1:2]')).toThrow('failed to parse');
});
