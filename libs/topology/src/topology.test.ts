import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { link, locator, Topology } from './index.ts';
import { bookCard, ids, library, links, node, ruleTarget, shelfBook } from './library.fixture.ts';

const shelf = node('Shelf', 'shelf');
const atlas = node('Book', 'atlas', ['shelf', 'maps']);
const novel = node('Book', 'novel', ['shelf', 'lost-shelf']);
const rule = node('Rule', 'rule', ['shelf', 'atlas']);
const card = node('Card', 'card', ['maps']);

it.each([
  [{ group: 'example.com', kind: 'Shelf', namespace: 'a', name: 'B' }, 'shelf.example.com:a/B'],
  [{ group: 'example.com', kind: 'Hall', name: 'b' }, 'hall.example.com:b'],
  [{ group: '', kind: 'Service', namespace: 'a', name: 'b', section: 'c' }, 'service:a/b#c'],
])('locates %j at %s', (address, id) => {
  expect(locator(address)).toBe(id);
});

describe('views', () => {
  const topology = library(card, rule, novel, atlas, shelf);

  it('hold only their own members, ordered by id', () => {
    expect(ids(topology.all.items())).toEqual(['atlas', 'card', 'novel', 'rule', 'shelf']);
    expect(ids(topology.policies.items())).toEqual(['rule']);
    expect(ids(topology.objects.items())).toEqual(['card']);
    expect(ids(topology.all.parents(atlas))).toEqual(['rule', 'shelf']);
    expect(ids(topology.targetables.parents(atlas))).toEqual(['shelf']);
    expect(ids(topology.targetables.children(atlas))).toEqual([]);
    expect(ids(topology.objects.children(atlas))).toEqual(['card']);
  });

  it('apply every filter', () => {
    const items = topology.all.items(
      ({ kind }) => kind === 'Book',
      ({ id }) => id !== 'atlas',
    );
    expect(items).toEqual([novel]);
  });

  it('have roots of their own', () => {
    expect(ids(topology.all.roots())).toEqual(['rule']);
    expect(ids(topology.targetables.roots())).toEqual(['shelf']);
  });

  it('find every path that stays inside the view', () => {
    expect(topology.all.paths(rule, card).map(ids)).toEqual([
      ['rule', 'atlas', 'card'],
      ['rule', 'shelf', 'atlas', 'card'],
    ]);
    expect(topology.all.paths(card, rule)).toEqual([]);
    expect(topology.targetables.paths(rule, atlas)).toEqual([]);
    expect(topology.targetables.paths(shelf, card)).toEqual([]);
  });

  it('give a targetable only the policies attached to it directly', () => {
    expect(topology.policiesOf(atlas)).toEqual([rule]);
    expect(topology.policiesOf(novel)).toEqual([]);
  });
});

describe('updates', () => {
  it('show an edge only while both of its ends exist', () => {
    const topology = library(atlas);
    expect(topology.parents(atlas, shelfBook)).toEqual([]);
    topology.set(shelf);
    expect(topology.parents(atlas, shelfBook)).toEqual([shelf]);
    topology.delete('shelf');
    expect(topology.parents(atlas, shelfBook)).toEqual([]);
  });

  it('leave the edges that comparing every pair of nodes finds', () => {
    const names = ['Shelf', 'Book', 'Rule', 'Card'].flatMap((kind) => [`${kind}1`, `${kind}2`]);
    const name = fc.constantFrom(...names);
    const steps = fc.array(fc.tuple(name, fc.option(fc.array(name, { maxLength: 4 }))), {
      size: 'medium',
    });
    const joined = (parent, child) =>
      links.some(
        (each) =>
          each.parent.kinds.includes(parent.kind) &&
          each.child.kinds.includes(child.kind) &&
          each.parent.keys(parent).some((key) => each.child.keys(child).includes(key)),
      );
    const property = fc.property(steps, (sequence) => {
      const topology = library();
      const model = new Map();
      for (const [id, refs] of sequence) {
        if (refs) model.set(id, node(id.slice(0, -1), id, refs));
        else model.delete(id);
        if (refs) topology.set(model.get(id));
        else topology.delete(id);
      }
      const all = [...model.keys()].sort().map((id) => model.get(id));
      expect(topology.all.items()).toEqual(all);
      for (const one of all) {
        expect(topology.all.children(one)).toEqual(all.filter((other) => joined(one, other)));
        expect(topology.all.parents(one)).toEqual(all.filter((other) => joined(other, one)));
      }
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe('connected', () => {
  it('follows only the given links, in both directions', () => {
    const topology = library(shelf, atlas, novel, rule, card);
    expect(ids(topology.connected(card, [bookCard]))).toEqual(['atlas', 'card', 'novel']);
    expect(ids(topology.connected(shelf, [ruleTarget]))).toEqual(['atlas', 'rule', 'shelf']);
  });

  it('ties two nodes that name the same missing node', () => {
    const topology = library(novel, node('Book', 'poems', ['lost-shelf']), node('Book', 'diary'));
    expect(ids(topology.connected(novel, [shelfBook]))).toEqual(['novel', 'poems']);
  });

  it('leaves a node that does not bind out of the tie, seen from either side', () => {
    const topology = library(shelf, atlas, node('Book', 'poems', ['shelf']));
    const binds = ({ id }) => id !== 'poems';
    expect(ids(topology.connected(shelf, [shelfBook], binds))).toEqual(['atlas', 'shelf']);
    expect(ids(topology.connected(topology.get('poems'), [shelfBook], binds))).toEqual(['poems']);
  });

  it('visits no node that hangs off another link', () => {
    const books = Array.from({ length: 100 }, (_, i) => node('Book', `book${i}`, ['shelf']));
    const topology = library(shelf, ...books, node('Rule', 'rule', ['book7']));
    topology.connected(books[7], [ruleTarget]);
    expect(topology.visits).toBe(2);
  });
});

describe('declared links', () => {
  const cardShelf = link({ kinds: ['Card'] }, { kinds: ['Shelf'], keys: ({ refs }) => refs });

  it('are refused when they form a loop', () => {
    expect(() => new Topology([...links, cardShelf])).toThrow('Shelf -> Book -> Card -> Shelf');
  });

  it('may form a loop when that is allowed, and paths still end', () => {
    const topology = new Topology([...links, cardShelf], { allowLoops: true });
    const looped = node('Shelf', 'shelf', ['card']);
    for (const each of [looped, atlas, card, novel]) topology.set(each);
    expect(topology.all.paths(atlas, novel).map(ids)).toEqual([
      ['atlas', 'card', 'shelf', 'novel'],
    ]);
  });

  it('are the only ones that can be followed', () => {
    expect(() => library(card).children(card, cardShelf)).toThrow('Card -> Shelf is unknown');
  });
});
