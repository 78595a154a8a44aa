import { describe, expect, it } from 'vitest';
import { Model } from '../model.fixture.ts';
import {
  allowing,
  gateway,
  http,
  https,
  issuer,
  keelsons,
  listenerSet,
  policy,
  route,
} from '../objects.fixture.ts';
import { KEELSON, KUADRANT } from '../policy-groups.ts';

const web = gateway('gw', [https('web')]);
const stored = (model, name = 'gw-web') => model.get('Certificate', name);
const edit = (model, part, fields) =>
  model.put({ ...stored(model), [part]: { ...stored(model)[part], ...fields } });

describe('when admission changes each Certificate', () => {
  function modelUnder(fields, spec) {
    const model = new Model();
    model.admit = (certificate) => ({ ...certificate, spec: { ...certificate.spec, ...fields } });
    return model.apply(issuer(), web, policy('p', 'gw', spec)).issue();
  }

  it.each([
    { revisionHistoryLimit: 1 },
    { duration: '24h0m0s' },
    { subject: { organizations: ['Shop'] } },
  ])('to have %j, it is written once and the policy is enforced', (fields) => {
    const model = modelUnder(fields, { duration: '2h' });
    expect(model.writes.filter((write) => write.endsWith('gw-web'))).toEqual(['create gw-web']);
    expect(model.condition('p', 'Enforced').status).toBe('True');
  });

  it('a field that the policy drops is still removed, and an edit by hand is still undone', () => {
    const model = modelUnder({ revisionHistoryLimit: 1 }, { duration: '2h' }).apply(
      policy('p', 'gw'),
    );
    expect(stored(model).spec).not.toHaveProperty('duration');
    expect(model.writesOf(() => edit(model, 'spec', { isCA: true }))).toEqual(['update gw-web']);
    expect(stored(model).spec).not.toHaveProperty('isCA');
  });

  it("to lack the listener's hostname, the policy is not enforced", () => {
    expect(modelUnder({ dnsNames: ['other.io'] }).condition('p', 'Enforced')).toMatchObject({
      status: 'False',
      message: expect.stringContaining('an admission rule has changed'),
    });
  });
});

it("follows the policy's labels and annotations, and keeps other people's", () => {
  const withTemplate = (map) =>
    policy('p', 'gw', { certificateTemplate: { labels: map, annotations: map } });
  const model = new Model(issuer(), web, withTemplate({ a: '1', b: '2' }));
  const { labels, annotations } = stored(model).metadata;
  edit(model, 'metadata', {
    labels: { ...labels, theirs: 'x' },
    annotations: { ...annotations, theirs: 'x' },
  });

  model.apply(withTemplate({ a: '3' }));
  expect(stored(model).metadata.labels).toEqual({
    ...KUADRANT.certificateLabels,
    a: '3',
    theirs: 'x',
  });
  model.apply(policy('p', 'gw'));
  expect(stored(model).metadata.labels).toEqual({ ...KUADRANT.certificateLabels, theirs: 'x' });
  expect(stored(model).metadata).toMatchObject({ generation: 1 });
  expect(stored(model).metadata.annotations).toEqual({ theirs: 'x' });
});

describe('an HTTP-01 issuer', () => {
  const acme = (gatewayHTTPRoute) => ({
    ...issuer(),
    spec: { acme: { solvers: [{ dns01: {} }, { http01: { gatewayHTTPRoute } }] } },
  });
  const parentOf = ({ metadata: { annotations } }) =>
    ['kind', 'namespace', 'name'].map(
      (part) => annotations?.[`acme.cert-manager.io/http01-parentref${part}`],
    );

  it('is told the Gateway for as long as it has no parentRefs', () => {
    const model = new Model(acme({}), web, policy('p', 'gw'));
    expect(parentOf(stored(model))).toEqual(['Gateway', undefined, 'gw']);
    model.apply(acme({ parentRefs: [{ name: 'gw', sectionName: 'http' }] }));
    expect(stored(model).metadata.annotations).toBeUndefined();
  });

  it.each([
    [
      [https('a'), http('b')],
      ['ListenerSet', undefined, 'set'],
    ],
    [[https('a')], ['Gateway', 'shop', 'gw']],
  ])('is told whichever of a set and its Gateway serves plain HTTP', (listeners, parent) => {
    const model = new Model(
      ...[
        acme({}),
        gateway('gw', [http('b')], allowing('All')),
        listenerSet('set', 'gw', 'tenant', listeners),
      ],
      policy('p', 'gw', { listenerSets: { from: 'All' } }),
    );
    expect(parentOf(stored(model, 'set-a'))).toEqual(parent);
  });

  it('keeps a parent that was set by hand', () => {
    const model = new Model(issuer(), web, policy('p', 'gw'));
    edit(model, 'metadata', {
      annotations: { 'acme.cert-manager.io/http01-parentrefname': 'other' },
    });
    expect(model.writesOf(() => model.put(acme({})))).toEqual([]);
  });
});

describe('beside Kuadrant', () => {
  /** What Kuadrant would have left on a cluster, seen by an installation that serves keelson.dev alone. */
  function besideKuadrant() {
    const model = new Model(
      issuer(),
      gateway('gw', [https('web'), https('api')]),
      policy('theirs', 'gw#web'),
      route('r', ['gw']),
      gateway('whole', [https('www')]),
      policy('whole', 'whole'),
    ).issue();
    const beside = new Model();
    beside.facts.groups = [KEELSON];
    return beside.apply(...[...model.objects.values()].filter(({ kind }) => kind !== 'TLSPolicy'));
  }

  it("writes nothing to Kuadrant's Certificates or conditions", () => {
    const model = besideKuadrant();
    expect(model.all('Certificate')).toHaveLength(2);
    expect(model.writes).toEqual([]);
  });

  it('uses none of the labels, conditions or route entries that Kuadrant acts on', () => {
    const model = besideKuadrant().apply(keelsons(policy('p', 'gw')));
    expect(stored(model, 'gw-api').metadata.labels).toEqual({
      'app.kubernetes.io/managed-by': 'keelson',
    });
    expect(model.get('Gateway', 'gw').status.conditions).toMatchObject([
      { type: 'keelson.dev/TLSPolicyAffected' },
    ]);
    expect(
      model.get('HTTPRoute', 'r').status.parents.map(({ controllerName }) => controllerName),
    ).toEqual(['kuadrant.io/policy-controller', 'keelson.dev/tls-controller']);
    expect(model.condition('p', 'Enforced').message).toContain(
      'belongs to TLSPolicy.kuadrant.io shop/theirs',
    );
  });
});

it('hands a Certificate from one group to the other in place, with the labels of its new owner', () => {
  const model = new Model(issuer(), web, policy('p', 'gw'), keelsons(policy('next', 'gw')));
  expect(model.condition('next', 'Accepted').reason).toBe('Conflicted');
  expect(model.writesOf(() => model.remove(policy('p', 'gw')))).toEqual(['update gw-web']);
  expect(stored(model).metadata.labels).toEqual(KEELSON.certificateLabels);
  expect(stored(model).metadata.generation).toBe(1);
});
