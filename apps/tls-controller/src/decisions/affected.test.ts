import { expect, it } from 'vitest';
import { idOf } from '../graph/nodes.ts';
import { Model } from '../model.fixture.ts';
import { gateway, http, issuer, policy, route } from '../objects.fixture.ts';
import { markingOf } from './affected.ts';

const OURS = 'kuadrant.io/policy-controller';
const twoListeners = gateway('gw', [http('a'), http('b')]);
const entry = (name, controllerName, types, namespace = 'shop') => ({
  parentRef: { namespace, name },
  controllerName,
  conditions: types.map((type) => ({ type })),
});
const parents = (model) => model.get('HTTPRoute', 'r').status.parents;

it("lists a route's policies by level, then oldest first, once for each Gateway", () => {
  const model = new Model(
    ...[
      issuer(),
      twoListeners,
      gateway('other', [http('a')]),
      route('r', ['gw#a', 'gw#b', 'other']),
    ],
    ...[policy('z', 'gw#b'), policy('y', 'gw#a'), policy('x', 'gw'), policy('w', 'other')],
  );
  const messages = parents(model).map(({ parentRef, conditions }) => [
    parentRef.name,
    conditions[0].message,
  ]);
  expect(Object.fromEntries(messages)).toEqual({
    gw: 'Object affected by TLSPolicy [shop/x shop/z shop/y]',
    other: 'Object affected by TLSPolicy [shop/w]',
  });
});

it('removes from a route only our condition, and an entry that is left empty', () => {
  const affected = 'kuadrant.io/TLSPolicyAffected';
  const foreign = entry('gw', 'example.com/gateway', [affected]);
  const status = {
    parents: [foreign, entry('gw', OURS, ['Other', affected]), entry('gone', OURS, [affected])],
  };
  const model = new Model(twoListeners, { ...route('r', ['gw']), status });
  expect(parents(model)).toEqual([foreign, entry('gw', OURS, ['Other'])]);
});

it('leaves alone the entry for a Gateway in a namespace that is not watched', () => {
  const status = { parents: [entry('gw', OURS, ['kuadrant.io/TLSPolicyAffected'], 'elsewhere')] };
  const model = new Model();
  const stored = model.put({ ...route('r', []), status });
  const node = model.facts.graph.get(idOf(stored, stored.metadata));
  expect(markingOf({ ...model.facts, watches: (name) => name === 'shop' }, node).marked).toEqual(
    status,
  );
});

it('adds no entry to a route that has 32', () => {
  const status = { parents: Array.from({ length: 32 }, (_, i) => entry(`gw${i}`, 'a.b/c', ['A'])) };
  const model = new Model(issuer(), twoListeners, policy('p', 'gw'), {
    ...route('r', ['gw']),
    status,
  });
  expect(parents(model)).toEqual(status.parents);
});

it("does not take a mesh's Service for the Gateway of the same name", () => {
  const mesh = {
    ...route('r', []),
    spec: { parentRefs: [{ group: '', kind: 'Service', name: 'gw' }] },
  };
  const model = new Model(issuer(), twoListeners, policy('p', 'gw'), mesh);
  expect(model.get('HTTPRoute', 'r').status).toBeUndefined();
});

it('follows the issuer of a policy over the route, as it comes and goes', () => {
  const model = new Model(twoListeners, policy('p', 'gw'), route('r', ['gw']));
  expect(parents(model.apply(issuer()))).toHaveLength(1);
  expect(parents(model.remove(issuer()).settle())).toEqual([]);
});

it("wakes no route for a change to its Gateway's status", () => {
  const model = new Model(twoListeners, route('r', ['gw']));
  model.put({ ...twoListeners, status: { conditions: [] } });
  expect([...model.queue]).toEqual([idOf(twoListeners, twoListeners.metadata)]);
});
