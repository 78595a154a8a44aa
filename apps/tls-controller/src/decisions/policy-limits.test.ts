import { expect, it } from 'vitest';
import { policy } from '../objects.fixture.ts';
import { KEELSON } from '../policy-groups.ts';
import { limitsBrokenBy } from './policy-limits.ts';

const problems = (spec) => limitsBrokenBy(policy('p', 'gw', spec).spec, KEELSON);

it.each([
  {},
  { duration: '1h', renewBefore: '5m' },
  { duration: '1.5h', renewBefore: '89m' },
  { renewBefore: '2159h' },
  { commonName: 'é'.repeat(32) },
  { revisionHistoryLimit: 1 },
  { privateKey: { size: 8192 } },
  { privateKey: { algorithm: 'ECDSA', size: 521 } },
  { privateKey: { algorithm: 'ECDSA', size: 0 } },
  { privateKey: { algorithm: 'Ed25519', size: 7 } },
  { issuerRef: { name: 'pca', kind: 'AWSPCAIssuer', group: 'awspca.cert-manager.io' } },
  {
    certificateTemplate: {
      labels: { app: 'shop' },
      annotations: { 'cert-manager.io/issue-temporary-certificate': 'true' },
    },
  },
  { secretTemplate: { annotations: { 'cert-manager.io/allow-direct-injection': 'true' } } },
  { routeHostnames: { allowedDomains: ['shop.io', '*.shop.io'], maxDelay: '0s' } },
])('allows %j', (spec) => {
  expect(problems(spec)).toEqual([]);
});

it.each([
  [{ duration: '90d' }, 'spec.duration must be a duration in h, m or s, such as 2160h'],
  [{ duration: '' }, 'spec.duration must be a duration'],
  [{ duration: '59m' }, 'spec.duration must be at least 1h'],
  [{ renewBefore: '299s' }, 'spec.renewBefore must be at least 5m'],
  [{ renewBefore: '2160h' }, 'spec.renewBefore must be less than the duration, 2160h'],
  [{ duration: '2h', renewBefore: '120m' }, 'spec.renewBefore must be less than the duration, 2h'],
  [{ commonName: 'é'.repeat(33) }, 'spec.commonName must be at most 64 bytes'],
  [{ revisionHistoryLimit: 0 }, 'spec.revisionHistoryLimit must be at least 1'],
  [{ privateKey: { size: 1024 } }, 'spec.privateKey.size must be from 2048 to 8192'],
  [
    { privateKey: { algorithm: 'ECDSA', size: 2048 } },
    'spec.privateKey.size must be 256, 384 or 521',
  ],
  [{ issuerRef: { name: '' } }, 'spec.issuerRef.name must not be empty'],
  [
    { issuerRef: { name: 'a', kind: 'Vault' } },
    'spec.issuerRef.kind must be Issuer or ClusterIssuer',
  ],
  [
    { secretTemplate: { annotations: { 'cert-manager.io/a': '' } } },
    'must not set cert-manager.io/a',
  ],
  [
    { certificateTemplate: { annotations: { 'keelson.dev/tls-policy': '' } } },
    'must not set keelson.dev/',
  ],
  [
    { certificateTemplate: { labels: { app: 'kuadrant' } } },
    'spec.certificateTemplate.labels must not set app',
  ],
  [{ routeHostnames: { allowedDomains: ['https://Shop.io'] } }, 'not "https://Shop.io"'],
  [{ routeHostnames: { allowedDomains: ['*'] } }, 'allowedDomains must hold lower-case names'],
  [
    { routeHostnames: { allowedDomains: ['io'], maxDelay: '1d' } },
    'maxDelay must be a duration from 0s to 24h',
  ],
  [
    { targetRef: { kind: 'ListenerSet' }, listenerSets: { from: 'All' } },
    'spec.listenerSets is only for a policy on a whole Gateway',
  ],
])('refuses %j', (spec, problem) => {
  expect(problems(spec)).toEqual([expect.stringContaining(problem)]);
});
