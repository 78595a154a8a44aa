import { expect, it } from 'vitest';
import { isKeyPinned, lifeOf, needForIssuance, writerOf } from './issuance.ts';
import { secretFor } from './secret.ts';

const certificate = (spec = {}, metadata = {}) => ({
  metadata: { namespace: 'shop', name: 'web', ...metadata },
  spec: {
    secretName: 'tls',
    issuerRef: { name: 'ca' },
    dnsNames: ['a', 'b'],
    duration: '2h',
    ...spec,
  },
});
const secret = await secretFor(certificate());

it.each([
  [{ dnsNames: ['b', 'a'] }, {}, undefined],
  [{ issuerRef: { name: 'ca', kind: 'Issuer', group: 'cert-manager.io' } }, {}, undefined],
  [{ duration: '120m', renewBefore: '1h' }, { labels: { a: 'b' } }, undefined],
  [{ duration: undefined }, {}, undefined],
  [{}, { name: 'renamed' }, 'IncorrectCertificate'],
  [{ issuerRef: { name: 'ca', kind: 'ClusterIssuer' } }, {}, 'IncorrectIssuer'],
  [{ privateKey: { size: 4096 } }, {}, 'SecretMismatch'],
  [{ dnsNames: ['a'] }, {}, 'RequestChanged'],
  [{ usages: ['any'] }, {}, 'RequestChanged'],
  [{ commonName: 'a' }, {}, 'RequestChanged'],
  [{ duration: '3h' }, {}, 'RequestChanged'],
])('a change to %j %j needs the issuance %s', (spec, metadata, reason) => {
  expect(needForIssuance(certificate(spec, metadata), secret, certificate().spec)?.reason).toBe(
    reason,
  );
});

it('lets the Certificate that a Secret was issued for keep it, and else the oldest', () => {
  const rivals = [
    certificate({}, { creationTimestamp: '2026-01-02T00:00:00Z' }),
    certificate({}, { name: 'yesterday', creationTimestamp: '2026-01-01T00:00:00Z' }),
  ];
  expect(writerOf(rivals, secret)).toBe('web');
  expect(writerOf(rivals, undefined)).toBe('yesterday');
});

it('compares only the names for a Certificate that has made no request yet', () => {
  expect(needForIssuance(certificate({ usages: ['any'] }), secret)).toBeUndefined();
  expect(needForIssuance(certificate({ dnsNames: ['a'] }), secret).reason).toBe('SecretMismatch');
});

it.each([
  [undefined, 40],
  ['10m', 10],
  ['3h', 40],
])('with renewBefore %s, renews two hours of life %i minutes early', (renewBefore, minutes) => {
  const { expiryMs, renewalMs } = lifeOf(certificate({ renewBefore }), secret);
  expect(expiryMs - renewalMs).toBe(minutes * 60_000);
});

it.each([
  [{ algorithm: 'ECDSA' }, true],
  [{ algorithm: 'ECDSA', rotationPolicy: 'Always' }, false],
  [{ size: 2048 }, false],
])('takes a change of the key to %j as stuck: %s', (privateKey, stuck) => {
  expect(isKeyPinned(certificate({ privateKey }).spec, certificate().spec)).toBe(stuck);
});
