import { expect, it } from 'vitest';
import { Model } from '../model.fixture.ts';
import {
  certificate,
  gateway,
  http,
  https,
  issuer,
  listenerSet,
  policy,
} from '../objects.fixture.ts';

const ISSUES = 'TLSPolicy has encountered some issues: ';
const ENFORCED = 'TLSPolicy has been successfully enforced';

const modelWith = (listeners, ...more) =>
  new Model(issuer(), gateway('gw', listeners), policy('p', 'gw'), ...more);
const message = (model) => model.condition('p', 'Enforced').message;

it('rejects a policy that has no spec', () => {
  const model = new Model({ ...policy('p', 'gw'), spec: undefined });
  expect(model.condition('p', 'Accepted')).toMatchObject({ status: 'False', reason: 'Invalid' });
});

it('is not enforced on a Gateway that has no listeners', () => {
  expect(message(modelWith([]))).toBe(`${ISSUES}no valid gateways found`);
});

it('lets an older rival win even when that is rejected itself', () => {
  const rejected = policy('p', 'gw', { issuerRef: { name: 'missing' } });
  const model = modelWith([https('web')], rejected, policy('young', 'gw'));
  expect(model.condition('young', 'Accepted').reason).toBe('Conflicted');
  expect(model.certificates()).toEqual({});
});

it('creates Certificates for an issuer that is not ready, and says that it is not', () => {
  const model = modelWith([https('web')], issuer('ca', 'ClusterIssuer', {}));
  expect(message(model)).toBe(`${ISSUES}ClusterIssuer not ready`);
  expect(Object.keys(model.certificates())).toEqual(['gw-web']);
});

it.each([
  [[], 'certificate gw-web not ready'],
  [[{ type: 'Ready', status: 'True', observedGeneration: 0 }], 'certificate gw-web not ready'],
  [
    [{ type: 'Ready', status: 'False', observedGeneration: 1, reason: 'Expired', message: 'old' }],
    'certificate gw-web is not ready: Expired - old',
  ],
  [
    [
      {
        type: 'Ready',
        status: 'False',
        observedGeneration: 1,
        reason: 'DoesNotExist',
        message: 'none',
      },
      { type: 'Issuing', status: 'False', reason: 'Failed', message: 'rate limit' },
    ],
    'certificate gw-web is not ready: DoesNotExist - none (the last issuance failed: rate limit)',
  ],
])('explains a Certificate with the conditions %j', (conditions, detail) => {
  const model = modelWith([https('web')]);
  model.apply({ ...model.get('Certificate', 'gw-web'), status: { conditions } });
  expect(message(model)).toBe(ISSUES + detail);
});

it('lists faults before waits, each in order, and at most ten', () => {
  const listeners = [...'lkjihgfedcba'].map((name) => https(name));
  const details = message(modelWith(listeners, certificate('gw-l', 'other'))).split('; ');
  expect(details.slice(0, 4)).toEqual([
    `${ISSUES}the name gw-l is taken by another certificate`,
    'rename or delete that one',
    'certificate gw-a not ready',
    'certificate gw-b not ready',
  ]);
  expect(details.at(-1)).toBe('and 2 more');
});

it('is Overridden when every TLS listener is taken, though a plain one is left', () => {
  const model = modelWith([http('plain'), https('web')], policy('own', 'gw#web'));
  expect(model.condition('p', 'Enforced')).toMatchObject({
    status: 'False',
    reason: 'Overridden',
    message: 'TLSPolicy is overridden by [shop/own]',
  });
});

it('says nothing of listeners that ask for no certificate', () => {
  const passthrough = { ...https('raw'), tls: { ...https('raw').tls, mode: 'Passthrough' } };
  expect(message(modelWith([http('plain'), passthrough]))).toBe(ENFORCED);
});

it.each([
  [undefined, 'shop', false],
  ['Same', 'elsewhere', false],
  ['Same', 'shop', true],
  ['All', 'elsewhere', true],
])('with ListenerSets allowed from %s, one in %s is reported: %s', (from, namespace, reported) => {
  const allowing = gateway('gw', [http('plain')], { allowedListeners: { namespaces: { from } } });
  const model = modelWith([http('plain')], allowing, listenerSet('set', 'gw', namespace));
  expect(message(model).includes(`ListenerSet ${namespace}/set is skipped`)).toBe(reported);
});
