import { controllerOf } from '@keelson/kube';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Model } from '../model.fixture.ts';
import {
  certificate,
  gateway,
  http,
  https,
  issuer,
  listenerSet,
  policy,
  route,
} from '../objects.fixture.ts';
import { graphOf } from './links.ts';
import { isRoute } from './nodes.ts';

// Few names, chosen so that Secrets are shared and `a-b` + `c` meets `a` + `b-c`.
const gatewayName = fc.constantFrom('a', 'a-b', 'z');
const listenerName = fc.constantFrom('c', 'b-c');
const secret = fc.constantFrom('s1', 's2', 's3', 's4');
const target = fc.oneof(
  gatewayName,
  fc.tuple(gatewayName, listenerName).map((parts) => parts.join('#')),
);
const listener = fc.oneof(
  { weight: 1, arbitrary: listenerName.map(http) },
  {
    weight: 5,
    arbitrary: fc
      .tuple(
        listenerName,
        fc.array(secret, { minLength: 1, maxLength: 2 }),
        fc.constantFrom('x.io', 'y.io', '*.io', 'w', ''),
      )
      .map((args) => https(...args)),
  },
);
const gateways = fc
  .tuple(
    gatewayName,
    fc.uniqueArray(listener, { minLength: 1, maxLength: 2, selector: ({ name }) => name }),
  )
  .map((args) => gateway(...args, { allowedListeners: { namespaces: { from: 'All' } } }));
const policies = fc
  .tuple(
    fc.constantFrom('p1', 'p2', 'p3', 'p4'),
    target,
    fc.constantFrom(
      {},
      {},
      { duration: '2h' },
      { duration: '90d' },
      { issuerRef: { name: 'local' } },
    ),
  )
  .map((args) => policy(...args));
const anyObject = fc.oneof(
  { weight: 4, arbitrary: gateways },
  { weight: 4, arbitrary: policies },
  {
    weight: 1,
    arbitrary: fc.constantFrom(
      issuer(),
      issuer('local', 'Issuer'),
      issuer('ca', 'ClusterIssuer', {}),
    ),
  },
  {
    weight: 1,
    arbitrary: fc.array(target, { maxLength: 2 }).map((targets) => route('r', targets)),
  },
  { weight: 1, arbitrary: gatewayName.map((name) => listenerSet('set', name)) },
);

const edit = (name, arbitrary, run) => arbitrary.map((value) => ({ name, value, run }));
const step = fc.oneof(
  { weight: 12, arbitrary: edit('put', anyObject, (model, object) => model.put(object)) },
  { weight: 3, arbitrary: edit('remove', anyObject, (model, object) => model.remove(object)) },
  { weight: 5, arbitrary: edit('reconcile', fc.constant(1), (model) => model.reconcileNext()) },
  { weight: 3, arbitrary: edit('settle', fc.constant(1), (model) => model.settle()) },
  { weight: 1, arbitrary: edit('issue', fc.constant(1), (model) => model.issue()) },
  {
    weight: 1,
    arbitrary: edit('terminate', policies, (model, object) =>
      model.put({ ...object, metadata: { ...object.metadata, deletionTimestamp: 'now' } }),
    ),
  },
  {
    weight: 2,
    arbitrary: edit(
      'tamper',
      fc.tuple(fc.constantFrom('a-b-c', 'z-c', 'other'), fc.option(secret)),
      (model, [name, secretName]) =>
        secretName ? model.put(certificate(name, secretName)) : model.remove(certificate(name, '')),
    ),
  },
);
const histories = fc.array(step, { minLength: 10, maxLength: 50, size: 'max' });

function modelAfter(steps) {
  const model = new Model(issuer());
  for (const { run, value } of steps) run(model, value);
  return model.settle();
}

describe('after any sequence of creates, edits and deletes', () => {
  it('a computation from scratch, over the whole cluster as one scope, finds nothing to change', () => {
    let certificatesSeen = 0;
    const property = fc.property(histories, (steps) => {
      const model = modelAfter(steps);
      const graph = graphOf(model.objects.values());
      const ofKind = (kind) => graph.all.items((node) => node.kind === kind);
      certificatesSeen += ofKind('Certificate').length;

      model.facts = { graph, missing: [] };
      model.writes = [];
      for (const node of graph.all.items(isRoute)) model.reconcileRoute(node);
      model.reconcileScope({
        gateways: ofKind('Gateway'),
        listeners: ofKind('Listener'),
        policies: ofKind('TLSPolicy'),
        certificates: ofKind('Certificate'),
      });
      expect(model.writes).toEqual([]);
    });
    fc.assert(property, { seed: 5, numRuns: 500 });
    expect(certificatesSeen).toBeGreaterThan(500);
  });

  it('every Certificate of ours fills a Secret that some listener names', () => {
    const property = fc.property(histories, (steps) => {
      const model = modelAfter(steps);
      const named = model
        .all('Gateway')
        .flatMap(({ spec }) => spec.listeners.filter(({ hostname }) => hostname))
        .flatMap(({ tls }) => tls.certificateRefs.map(({ name }) => name));
      for (const { spec } of model.all('Certificate').filter(controllerOf)) {
        expect(named).toContain(spec.secretName);
      }
    });
    fc.assert(property, { seed: 6, numRuns: 200 });
  });
});

describe('among Gateways that share a namespace and a ClusterIssuer', () => {
  function costOfOneEdit(count) {
    const names = Array.from({ length: count }, (_, index) => `gw${index}`);
    const model = new Model(
      issuer(),
      ...names.flatMap((name) => [
        gateway(name, [https('web', [name])]),
        policy(name, name),
        route(name, [name]),
      ]),
    ).issue();
    const before = model.facts.graph.visits;
    model.writesOf(() => model.put(gateway('gw7', [https('web', ['gw7'], 'new.example.com')])));
    return { visits: model.facts.graph.visits - before, writes: model.writes };
  }

  it('editing one listener costs the same among 2,000 as among 20', () => {
    const few = costOfOneEdit(20);
    expect(few.writes).toEqual(['update gw7-web', 'status TLSPolicy gw7', 'status Gateway gw7']);
    expect(few.visits).toBeGreaterThan(0);
    expect(costOfOneEdit(2000)).toEqual(few);
  });
});
