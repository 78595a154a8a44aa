import { expect, it } from 'vitest';
import { Model } from '../model.fixture.ts';
import {
  allowing,
  certificate,
  FROM_GATEWAY,
  FROM_POLICY,
  gateway,
  grant,
  https,
  issuer,
  listenerSet,
  policy,
  within,
} from '../objects.fixture.ts';

const web = https('web', [{ namespace: 'vault', name: 'tls' }]);
const modelWith = (...more) =>
  new Model(issuer(), gateway('gw', [web]), policy('p', 'gw'), ...more).issue();
const enforced = (model) => model.condition('p', 'Enforced');

it.each([
  ['one grant to both', [grant()]],
  ['a grant of that very Secret', [grant(undefined, { name: 'tls' })]],
  ['a grant to each', [grant([FROM_GATEWAY]), grant([FROM_POLICY], {}, 'other')]],
])('fills a Secret in another namespace under %s', (_, grants) => {
  const model = modelWith(...grants);
  expect(model.get('Certificate', 'gw-web').metadata).toMatchObject({
    namespace: 'vault',
    ownerReferences: [],
    annotations: { 'keelson.dev/tls-policy': 'kuadrant.io/shop/p' },
  });
  expect(enforced(model).status).toBe('True');
});

it.each([
  [
    'no grant',
    [],
    'from Gateway.gateway.networking.k8s.io in shop and from TLSPolicy.kuadrant.io in shop',
  ],
  ['a grant only to read', [grant([FROM_GATEWAY])], 'to it from TLSPolicy.kuadrant.io in shop'],
  ['a grant only to the policy', [grant([FROM_POLICY])], 'to it from Gateway.'],
  [
    'a grant to the other group',
    [grant([FROM_GATEWAY, { ...FROM_POLICY, group: 'keelson.dev' }])],
    'from TLSPolicy.kuadrant.io',
  ],
  [
    'a grant to another namespace',
    [grant([FROM_GATEWAY, { ...FROM_POLICY, namespace: 'other' }])],
    'from TLSPolicy.',
  ],
  ['a grant of another Secret', [grant(undefined, { name: 'other' })], 'needs a ReferenceGrant'],
  ['a grant of Services', [grant(undefined, { kind: 'Service' })], 'needs a ReferenceGrant'],
  ['a grant that the tenant made at home', [within('shop', grant())], 'needs a ReferenceGrant'],
  [
    'an Issuer',
    [grant(), issuer('ca', 'Issuer'), policy('p', 'gw', { issuerRef: { name: 'ca' } })],
    'needs a ClusterIssuer',
  ],
])('issues nothing, and is not enforced, with %s', (_, objects, text) => {
  const model = modelWith(...objects);
  expect(model.certificates()).toEqual({});
  const message = expect.stringContaining(text);
  expect(enforced(model)).toMatchObject({ status: 'False', reason: 'ListenerSkipped', message });
});

it("lets no ListenerSet use its Gateway's grant", () => {
  const open = gateway('gw', [], allowing('Same'));
  const covering = policy('p', 'gw', { listenerSets: { from: 'Same' } });
  const model = modelWith(open, covering, listenerSet('set', 'gw', 'shop', [web]), grant());
  expect(model.certificates()).toEqual({});
  model.apply(grant([{ ...FROM_GATEWAY, kind: 'ListenerSet' }, FROM_POLICY]));
  expect(Object.keys(model.certificates())).toEqual(['set-web']);
});

it.each([grant(), policy('p', 'gw'), gateway('gw', [])])(
  'deletes the Certificate when the $kind goes',
  (object) => {
    const model = modelWith(grant());
    expect(model.writesOf(() => model.remove(object))).toEqual(['delete gw-web']);
  },
);

it.each([
  { issuerRef: { name: 'ca', kind: 'clusterissuer' } },
  { issuerRef: { name: 'missing' } },
  { issuerRef: { name: 'local' } },
  { issuerRef: { name: 'missing', kind: 'ClusterIssuer' } },
  { duration: '90d' },
  { routeHostnames: { allowedDomains: ['*'] } },
])('keeps every Certificate in another namespace as it is after a slip to %j', (slip) => {
  const listenerSets = { from: 'All' };
  const model = modelWith(
    ...[grant(), issuer('local', 'Issuer'), gateway('gw', [web], allowing('All'))],
    ...[listenerSet('set', 'gw', 'tenant'), policy('p', 'gw', { listenerSets })],
  );
  expect(Object.keys(model.certificates())).toEqual(['gw-web', 'set-extra']);
  expect(model.writesOf(() => model.put(policy('p', 'gw', { listenerSets, ...slip })))).toEqual([]);
  expect(enforced(model)?.status).not.toBe('True');
});

it("leaves alone the Certificate of a policy in a namespace that is another installation's", () => {
  const model = new Model();
  model.facts.watches = (name) => name === 'vault';
  const annotations = { 'keelson.dev/tls-policy': 'kuadrant.io/shop/p' };
  const theirs = certificate('gw-web', 'tls', { namespace: 'vault', annotations });
  expect(model.writesOf(() => model.put(theirs))).toEqual([]);
});

it('gives a Secret that two namespaces want to one of them, and tells the other', () => {
  const rivals = [gateway('gw', [{ ...web, hostname: 'other.io' }]), policy('rival', 'gw')];
  const from = [FROM_GATEWAY, FROM_POLICY].map((each) => ({ ...each, namespace: 'other' }));
  const model = modelWith(
    grant(),
    grant(from, {}, 'other'),
    ...rivals.map((each) => within('other', each)),
  );
  expect(model.all('Certificate').map(({ spec }) => spec.dnsNames)).toEqual([['web.example.com']]);
  expect(model.condition('rival', 'Enforced').message).toContain(
    'secret vault/tls is held by TLSPolicy shop/p',
  );
});
