import { describe, expect, it } from 'vitest';
import { Model } from '../model.fixture.ts';
import {
  allowing,
  gateway,
  https,
  issuer,
  listenerSet,
  namespace,
  policy,
  route,
  routeFor,
  within,
} from '../objects.fixture.ts';

const TRUSTED = { matchLabels: { trusted: 'yes' } };
const NAMESPACES = [
  namespace('shop'),
  namespace('friend', TRUSTED.matchLabels),
  namespace('tenant'),
];
const open = gateway('gw', [https('web')], allowing('All'));
const enforced = (model, name = 'p') => model.issue().condition(name, 'Enforced');

describe("a Gateway's policy", () => {
  it.each([
    [undefined, 'All', 'shop', 'ignored'],
    ['Same', 'All', 'tenant', 'ignored'],
    ['Selector', 'All', 'tenant', 'ignored'],
    ['Selector', 'All', 'unheard-of', 'ignored'],
    ['All', 'None', 'shop', 'ignored'],
    ['All', 'Same', 'tenant', 'ignored'],
    ['All', 'Selector', 'tenant', 'ignored'],
    ['All', undefined, 'tenant', 'skipped'],
    ['Same', undefined, 'shop', 'skipped'],
    ['Same', 'Same', 'shop', 'covered'],
    ['Selector', 'All', 'friend', 'covered'],
    ['All', 'Selector', 'friend', 'covered'],
  ])(
    'where sets are allowed from %s and covered from %s, has one in %s %s',
    (allowed, from, where, fate) => {
      const listenerSets = from && { from, selector: from === 'Selector' ? TRUSTED : undefined };
      const model = new Model(
        ...[issuer(), ...NAMESPACES, gateway('gw', [https('web')], allowing(allowed, TRUSTED))],
        ...[policy('p', 'gw', { listenerSets }), listenerSet('set', 'gw', where)],
      );
      expect(model.get('Certificate', 'set-extra')?.metadata.namespace).toBe(
        fate === 'covered' ? where : undefined,
      );
      expect(enforced(model).reason).toBe(fate === 'skipped' ? 'ListenerSkipped' : 'Enforced');
    },
  );

  it("does not let a tenant's namespace stand in for its own Issuer", () => {
    const spec = { issuerRef: { name: 'ca' }, listenerSets: { from: 'All' } };
    const model = new Model(
      issuer('ca', 'Issuer'),
      open,
      policy('p', 'gw', spec),
      listenerSet('set', 'gw', 'tenant'),
    );
    expect(Object.keys(model.certificates())).toEqual(['gw-web']);
    expect(enforced(model).message).toContain('so the policy needs a ClusterIssuer');
  });

  it("does not put a tenant's hostname into the Gateway's own Secret", () => {
    const evil = https('evil', [{ namespace: 'shop', name: 'web-tls' }]);
    const covering = policy('p', 'gw', { listenerSets: { from: 'All' } });
    const model = new Model(issuer(), open, covering, listenerSet('set', 'gw', 'tenant', [evil]));
    expect(model.certificates()).toEqual({ 'gw-web': 'p web-tls web.example.com' });
  });

  it('is enforced beside a set that has a policy of its own', () => {
    const model = new Model(
      issuer(),
      open,
      policy('p', 'gw'),
      listenerSet('set', 'gw'),
      policy('own', 'set'),
    );
    expect([enforced(model).status, enforced(model, 'own').status]).toEqual(['True', 'True']);
  });
});

it("gives a set's listener to the nearest policy, and hands its Certificate over in place", () => {
  const set = listenerSet('set', 'gw', 'tenant', [https('a'), https('b')]);
  const model = new Model(
    issuer(),
    open,
    policy('p', 'gw', { listenerSets: { from: 'All' } }),
    set,
  );
  const more = [policy('of-set', 'set'), policy('of-b', 'set#b')].map((each) =>
    within('tenant', each),
  );
  expect(model.writesOf(() => more.forEach((each) => model.put(each)))).toEqual([
    'update set-a',
    'update set-b',
  ]);
  expect(model.certificates()).toMatchObject({
    'set-a': 'of-set a-tls a.example.com',
    'set-b': 'of-b b-tls b.example.com',
  });
  expect(model.get('Certificate', 'set-a').metadata.annotations).toBeUndefined();
});

it("marks a set's route with the policies of the set and of its Gateway", () => {
  const covering = policy('p', 'gw', { listenerSets: { from: 'Same' } });
  const model = new Model(
    issuer(),
    open,
    listenerSet('set', 'gw'),
    policy('own', 'set'),
    covering,
    route('r', ['set']),
  );
  expect(model.get('HTTPRoute', 'r').status.parents).toMatchObject([
    {
      parentRef: { kind: 'ListenerSet', name: 'set' },
      conditions: [{ message: 'Object affected by TLSPolicy [shop/p shop/own]' }],
    },
  ]);
});

describe('a listener without a hostname', () => {
  const routeHostnames = { allowedDomains: ['shop.io', '*.apps.shop.io'] };
  const fromFriends = { allowedRoutes: { namespaces: { from: 'Selector', selector: TRUSTED } } };
  const onlyGrpc = { allowedRoutes: { kinds: [{ kind: 'GRPCRoute' }] } };
  const solver = routeFor('a.shop.io');
  solver.metadata.labels = { 'acme.cert-manager.io/http01-solver': 'true' };
  const modelOf = (listener, its, spec = { routeHostnames }) =>
    new Model(
      ...[issuer(), ...NAMESPACES, its, policy('p', 'gw', spec)],
      gateway('gw', [
        { ...https('any', ['tls'], ''), ...listener },
        https('own', ['own'], '*.own.shop.io'),
      ]),
    );

  it.each([
    [
      'a plain route',
      {},
      routeFor(['b.shop.io', 'shop.io', 'a.b.shop.io']),
      'a.b.shop.io,b.shop.io,shop.io',
    ],
    [
      'a route that names it',
      {},
      routeFor('a.shop.io', { sectionName: 'any', port: 443 }),
      'a.shop.io',
    ],
    [
      'a route of a chosen namespace',
      fromFriends,
      within('friend', routeFor('a.shop.io')),
      'a.shop.io',
    ],
    ['a route of an allowed kind', onlyGrpc, routeFor('a.shop.io', {}, 'GRPCRoute'), 'a.shop.io'],
    [
      'a wildcard that is listed',
      {},
      routeFor(['*.apps.shop.io', 'a.apps.shop.io']),
      '*.apps.shop.io',
    ],
  ])('takes the names of %s', (_, listener, its, names) => {
    expect(modelOf(listener, its).certificates()['gw-any']).toBe(`p tls ${names}`);
  });

  it.each([
    ['of another namespace', {}, within('friend', routeFor('a.shop.io'))],
    ['of a namespace that is not chosen', fromFriends, within('tenant', routeFor('a.shop.io'))],
    ['of another kind', onlyGrpc, routeFor('a.shop.io')],
    ['for another protocol', { protocol: 'TLS' }, routeFor('a.shop.io')],
    ['for another port', {}, routeFor('a.shop.io', { port: 80 })],
    ['for another listener', {}, routeFor('a.shop.io', { sectionName: 'own' })],
    ['whose name another listener serves', {}, routeFor('a.b.own.shop.io')],
    ['outside the domains', {}, routeFor(['evilshop.io', 'shop.io.evil.com'])],
    ['with a wildcard that is not listed', {}, routeFor('*.shop.io')],
    ["of cert-manager's HTTP-01 solver", {}, solver],
  ])('gets nothing from a route %s, and counts as skipped', (_, listener, its) => {
    const model = modelOf(listener, its);
    expect(Object.keys(model.certificates())).toEqual(['gw-own']);
    expect(enforced(model)).toMatchObject({ status: 'False', reason: 'ListenerSkipped' });
  });

  it.each([
    ['a set', [https('any', ['tls'], '')], [https('own', ['own'], 'b.shop.io')], 'gw'],
    ['the Gateway', [https('own', ['own'], 'b.shop.io')], [https('any', ['tls'], '')], 'set'],
  ])('leaves a name to the listener of %s that serves it', (_, ofGateway, ofSet, name) => {
    const model = new Model(
      ...[
        issuer(),
        gateway('gw', ofGateway, allowing('Same')),
        listenerSet('set', 'gw', 'shop', ofSet),
      ],
      routeFor(['a.shop.io', 'b.shop.io'], {
        kind: name === 'gw' ? 'Gateway' : 'ListenerSet',
        name,
      }),
      policy('p', 'gw', { routeHostnames, listenerSets: { from: 'Same' } }),
    );
    expect(model.certificates()[`${name}-any`]).toBe('p tls a.shop.io');
  });

  it('gets nothing unless its policy opts in', () => {
    expect(Object.keys(modelOf({}, routeFor('a.shop.io'), {}).certificates())).toEqual(['gw-own']);
  });

  it('keeps its 100 names when a route brings one more, and says why', () => {
    const hundred = Array.from({ length: 100 }, (_, index) => `n${index}.shop.io`);
    const model = modelOf({}, routeFor(hundred)).wait(3_600_000);
    expect(model.get('Certificate', 'gw-any').spec.dnsNames).toHaveLength(100);
    expect(model.writesOf(() => model.put(routeFor('more.shop.io')))).toEqual([]);
    expect(enforced(model).message).toContain(
      'secret tls would need 101 names, and the limit is 100',
    );
  });
});
