import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ownerOf } from '../decisions/ownership.ts';
import { Model } from '../model.fixture.ts';
import {
  allowing,
  certificate,
  FROM_GATEWAY,
  FROM_POLICY,
  grant,
  keelsons,
  namespace,
  routeFor,
  within,
  gateway,
  http,
  https,
  issuer,
  listenerSet,
  policy,
  route,
} from '../objects.fixture.ts';
import { graphOf } from './links.ts';
import { isParent, isRoute } from './nodes.ts';

// Few names, chosen so that Secrets are shared and `a-b` + `c` meets `a` + `b-c`.
const gatewayName = fc.constantFrom('a', 'a-b', 'z');
const listenerName = fc.constantFrom('c', 'b-c');
const secret = fc.constantFrom('s1', 's2', 's3', 's4');
const secretRef = fc.oneof(secret, secret, fc.constant({ namespace: 'vault', name: 's1' }));
const trusted = { matchLabels: { trusted: 'yes' } };
const allowedRoutes = { namespaces: { from: 'Selector', selector: trusted } };
const from = fc.constantFrom(['All'], ['All'], ['Same'], ['Selector', trusted]);
const target = fc.oneof(
  gatewayName,
  gatewayName,
  fc.constantFrom('set', 'set#c'),
  fc.tuple(gatewayName, listenerName).map((parts) => parts.join('#')),
);
const listener = fc.oneof(
  { weight: 1, arbitrary: listenerName.map(http) },
  {
    weight: 5,
    arbitrary: fc
      .tuple(
        listenerName,
        fc.array(secretRef, { minLength: 1, maxLength: 2 }),
        fc.constantFrom('x.io', 'y.io', '*.io', 'w', ''),
      )
      .map((args) => ({ ...https(...args), allowedRoutes })),
  },
);
const listeners = fc.uniqueArray(listener, {
  minLength: 1,
  maxLength: 2,
  selector: ({ name }) => name,
});
const gateways = fc
  .tuple(gatewayName, listeners, from)
  .map(([name, its, allowed]) => gateway(name, its, allowing(...allowed)));
const routeHostnames = { allowedDomains: ['io'], maxDelay: '0s' };
const policies = fc
  .tuple(
    fc.constantFrom('p1', 'p2', 'p3', 'p4'),
    target,
    fc.constantFrom(
      {},
      { routeHostnames },
      { routeHostnames, listenerSets: { from: 'All' } },
      { listenerSets: { from: 'Selector', selector: trusted } },
      { duration: '2h' },
      { duration: '90d' },
      { issuerRef: { name: 'local' } },
    ),
  )
  .map((args) => (args[0] === 'p4' ? keelsons(policy(...args)) : policy(...args)));
const anyNamespace = fc.constantFrom('shop', 'vault');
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
  {
    weight: 2,
    arbitrary: fc
      .tuple(gatewayName, anyNamespace, listeners)
      .map((args) => listenerSet('set', ...args)),
  },
  {
    weight: 1,
    arbitrary: fc.constantFrom(grant(), grant(), grant([FROM_GATEWAY]), grant([FROM_POLICY])),
  },
  {
    weight: 2,
    arbitrary: fc
      .tuple(anyNamespace, fc.constantFrom({}, trusted.matchLabels))
      .map((args) => namespace(...args)),
  },
  {
    weight: 2,
    arbitrary: fc
      .tuple(anyNamespace, fc.constantFrom('r.io', 's.io'), gatewayName)
      .map(([where, hostname, name]) => within(where, routeFor(hostname, { name }))),
  },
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
  const model = new Model(
    issuer(),
    grant(),
    namespace('shop', trusted.matchLabels),
    routeFor('r.io', { name: 'a' }),
  );
  // Chance alone would seldom bring together all that these need.
  model.apply(
    gateway('a', [{ ...https('c', ['s1'], ''), allowedRoutes }], allowing('All')),
    listenerSet('set', 'a', 'vault'),
    policy('p1', 'a', { routeHostnames, listenerSets: { from: 'All' } }),
  );
  for (const { run, value } of steps) run(model, value);
  return model.settle();
}

describe('after any sequence of creates, edits and deletes', () => {
  it('a computation from scratch, over the whole cluster as one scope, finds nothing to change', () => {
    const seen = { certificates: 0, elsewhere: 0, ofSets: 0, ofRoutes: 0 };
    const property = fc.property(histories, (steps) => {
      const model = modelAfter(steps);
      const graph = graphOf(model.objects.values());
      const ofKind = (kind) => graph.all.items((node) => node.kind === kind);
      for (const { metadata, spec } of model.all('Certificate')) {
        seen.certificates++;
        seen.elsewhere += Number(metadata.namespace === 'vault');
        seen.ofSets += Number(metadata.name.startsWith('set'));
        seen.ofRoutes += Number(spec.dnsNames?.includes('r.io') ?? false);
      }

      model.facts = { ...model.facts, graph };
      model.writes = [];
      for (const node of graph.all.items(isRoute)) model.reconcileRoute(node);
      model.reconcileScope({
        parents: graph.all.items(isParent),
        listeners: ofKind('Listener'),
        policies: ofKind('TLSPolicy'),
        certificates: ofKind('Certificate'),
      });
      expect(model.writes).toEqual([]);
    });
    fc.assert(property, { seed: 5, numRuns: 300 });
    for (const count of Object.values(seen))
      expect(count, JSON.stringify(seen)).toBeGreaterThan(30);
  });

  it('every Certificate of ours fills a Secret that some listener names', () => {
    const property = fc.property(histories, (steps) => {
      const model = modelAfter(steps);
      const named = [...model.all('Gateway'), ...model.all('ListenerSet')]
        .flatMap(({ spec }) => spec.listeners)
        .flatMap(({ tls }) => tls?.certificateRefs.map(({ name }) => name) ?? []);
      for (const { spec } of model.all('Certificate').filter(ownerOf)) {
        expect(named).toContain(spec.secretName);
      }
    });
    fc.assert(property, { seed: 6, numRuns: 100 });
  });
});
