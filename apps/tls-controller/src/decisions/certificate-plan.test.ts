import { describe, expect, it } from 'vitest';
import { Model } from '../model.fixture.ts';
import { certificate, gateway, https, issuer, ownedBy, policy, ready } from '../objects.fixture.ts';

const web = gateway('gw', [https('web')]);
const healthy = (...more) => new Model(issuer(), web, policy('p', 'gw'), ...more).issue();
const hashed = (stem) => expect.stringMatching(new RegExp(`^${stem}-[0-9a-f]{10}$`));

describe('an existing Certificate', () => {
  const afterEdit = (policySpec, spec) => {
    const model = healthy(policy('p', 'gw', policySpec));
    const existing = model.get('Certificate', 'gw-web');
    return model.writesOf(() => model.put({ ...existing, spec: { ...existing.spec, ...spec } }));
  };

  it.each([
    [{ duration: '2160h' }, { duration: '129600m' }],
    [{}, { usages: ['key encipherment', 'digital signature'] }],
    [{}, { issuerRef: { name: 'ca', kind: 'ClusterIssuer', group: 'cert-manager.io' } }],
    [{ privateKey: {} }, { privateKey: undefined }],
  ])('is left alone when %j is merely spelt %j', (policySpec, spec) => {
    expect(afterEdit(policySpec, spec)).toEqual([]);
  });

  it.each([{ duration: '2h' }, { isCA: true }, { dnsNames: ['other'] }, { secretName: 'other' }])(
    'is put right after a change to %j',
    (spec) => {
      expect(afterEdit({}, spec)).toEqual(['update gw-web']);
    },
  );

  it('is reused when its listener moves to another Secret', () => {
    const model = healthy();
    const moved = gateway('gw', [https('web', ['new'])]);
    expect(model.writesOf(() => model.put(moved))).toEqual(['update gw-web']);
    expect(model.certificates()).toEqual({ 'gw-web': 'p new web.example.com' });
  });

  it('keeps its name when its listener is renamed', () => {
    const model = healthy();
    const renamed = gateway('gw', [https('www', ['web-tls'], 'web.example.com')]);
    expect(model.writesOf(() => model.put(renamed))).toEqual([]);
  });

  it('is not deleted while a dependency is missing', () => {
    const model = healthy();
    model.facts.missing = ['Gateway API'];
    expect(model.writesOf(() => model.remove(web))).toEqual([]);
  });
});

describe('rival Certificates of one policy for one Secret', () => {
  const unready = (reason) => ({ conditions: [{ type: 'Ready', status: 'False', reason }] });

  it.each([
    ['the ready one', unready('IncorrectCertificate'), ready(), 'young'],
    [
      'the one being re-issued',
      unready('IncorrectCertificate'),
      unready('RequestChanged'),
      'young',
    ],
    ['the oldest', unready('DoesNotExist'), unready('DoesNotExist'), 'old'],
  ])('give way to %s', (_, oldStatus, youngStatus, survivor) => {
    const model = new Model(issuer());
    const owner = ownedBy(model.put(policy('p', 'gw')));
    model.apply(
      gateway('gw', [https('b', ['shared']), https('a', ['shared'])]),
      { ...certificate('old', 'shared', owner), status: oldStatus },
      { ...certificate('young', 'shared', owner), status: youngStatus },
    );
    expect(model.certificates()).toEqual({ [survivor]: 'p shared b.example.com,a.example.com' });
  });
});

describe('a Secret that two policies claim', () => {
  const rival = [
    gateway('other', [https('web', ['web-tls'], 'other.example.com')]),
    policy('rival', 'other'),
  ];

  it('stays with its listener when that passes to a policy younger than the rival', () => {
    const model = healthy(...rival).apply(policy('young', 'gw#web'));
    expect(model.certificates()).toEqual({ 'gw-web': 'young web-tls web.example.com' });
  });

  it('goes to the rival, under the same name, once the holder lets go', () => {
    const model = healthy(...rival)
      .remove(web)
      .settle();
    expect(model.certificates()).toEqual({ 'gw-web': 'rival web-tls other.example.com' });
  });

  it('is not blocked by an older policy that is rejected and holds nothing', () => {
    const model = new Model(issuer(), web, policy('p', 'gw', { duration: '1d' }), ...rival);
    expect(model.certificates()).toEqual({ 'other-web': 'rival web-tls other.example.com' });
  });

  it('keeps the hostname of a listener whose own policy waits for its issuer', () => {
    const model = healthy(gateway('gw', [https('web'), https('api', ['web-tls'])]));
    const waiting = policy('api', 'gw#api', { issuerRef: { name: 'missing' } });
    expect(model.writesOf(() => model.put(waiting))).toEqual([]);
  });
});

describe('listeners that share a Secret', () => {
  const sharing = (...hostnames) =>
    gateway(
      'gw',
      hostnames.map((hostname, index) => https(`l${index}`, ['tls'], hostname)),
    );

  it.each([
    [['a.shop.io', '*.shop.io', '*.shop.io'], ['*.shop.io']],
    [
      ['*.shop.io', 'shop.io'],
      ['*.shop.io', 'shop.io'],
    ],
    [
      ['*.shop.io', 'a.b.shop.io'],
      ['*.shop.io', 'a.b.shop.io'],
    ],
    [
      ['*.shop.io', '*.b.shop.io', 'a.b.shop.io'],
      ['*.shop.io', '*.b.shop.io'],
    ],
  ])('for %j get a Certificate for %j', (hostnames, dnsNames) => {
    const model = new Model(issuer(), sharing(...hostnames), policy('p', 'gw'));
    expect(model.get('Certificate', 'gw-l0').spec.dnsNames).toEqual(dnsNames);
  });

  it('cause no re-issue when one joins under a wildcard', () => {
    const model = healthy(sharing('*.shop.io'));
    expect(model.writesOf(() => model.put(sharing('*.shop.io', 'a.shop.io')))).toEqual([]);
  });

  it('keep their hostnames when one of them gets a policy of its own', () => {
    const model = healthy(sharing('a.shop.io', 'b.shop.io'));
    expect(model.writesOf(() => model.put(policy('own', 'gw#l1')))).toEqual([]);
    expect(model.condition('own', 'Enforced').message).toContain('held by TLSPolicy shop/p');
  });

  it("stay covered under another policy when the holder's wildcard is narrowed", () => {
    const model = healthy(sharing('*.shop.io', 'b.shop.io'))
      .apply(policy('own', 'gw#l1'))
      .apply(sharing('a.shop.io', 'b.shop.io'));
    expect(model.certificates()).toEqual({ 'gw-l0': 'p tls a.shop.io,b.shop.io' });
  });
});

describe('names', () => {
  const names = (model) => Object.keys(model.certificates());

  it('stay with their Secrets when a reference is put in front', () => {
    const model = healthy().apply(gateway('gw', [https('web', ['new', 'web-tls', 'new'])]));
    expect(names(model)).toEqual(['gw-web', hashed('gw-web')]);
    expect(model.get('Certificate', 'gw-web').spec.secretName).toBe('web-tls');
  });

  it('go to the older policy when two new Certificates want the same one', () => {
    const gateways = [gateway('a', [https('b-c')]), gateway('a-b', [https('c')])];
    const model = new Model(issuer(), ...gateways, policy('old', 'a-b'), policy('young', 'a'));
    expect(names(model)).toEqual(['a-b-c', hashed('a-b-c')]);
    expect(model.certificates()['a-b-c']).toBe('old c-tls c.example.com');
  });

  it.each([
    [249, (name) => `${name}-web`],
    [250, (name) => hashed(name.slice(0, 241))],
  ])(
    'fit in 253 characters for a Gateway name of %i, with no dot before the hash',
    (length, wanted) => {
      const name = `${'g'.repeat(241)}.`.padEnd(length, 'h');
      const model = new Model(issuer(), gateway(name, [https('web')]), policy('p', name));
      expect(names(model)).toEqual([wanted(name)]);
    },
  );
});

describe('a listener-level policy with a field that cert-manager would refuse', () => {
  const own = (spec) => policy('own', 'gw#web', { commonName: 'own', ...spec });

  it('leaves the listener to the Gateway-level one', () => {
    const model = healthy(own({ duration: '90d' }));
    expect(model.certificates()).toEqual({ 'gw-web': 'p web-tls web.example.com' });
  });

  it('keeps a Certificate that it already has', () => {
    const model = healthy(own());
    expect(model.writesOf(() => model.put(own({ duration: '90d' })))).toEqual([]);
  });
});

it('leaves out usages that a policy sets to an empty list', () => {
  const { spec } = healthy(policy('p', 'gw', { usages: [], privateKey: {} })).get(
    'Certificate',
    'gw-web',
  );
  expect(spec).not.toHaveProperty('usages');
  expect(spec.privateKey).toEqual({});
});
