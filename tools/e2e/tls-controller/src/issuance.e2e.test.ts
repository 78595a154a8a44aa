import { X509Certificate } from 'node:crypto';
import { Certificate } from '@keelson/api-cert-manager';
import { Secret } from '@keelson/api-core';
import { Gateway } from '@keelson/api-gateway';
import { KeelsonTLSPolicy } from '@keelson/api-kuadrant';
import { secretFor } from '@keelson/sandbox/stand-ins/cert-manager';
import { statesIn } from '@keelson/testing';
import { describe, expect, it } from 'vitest';
import { mutateCertificates } from './mutation.fixture.ts';
import { certificate, gateway, https, issuer, policy, using } from './objects.fixture.ts';
import { useWorld } from './world.fixture.ts';

const world = useWorld();

const EXPIRY_METRIC = 'keelson_tls_controller_failing_renewal_expiry_timestamp_seconds';
/** With this, a certificate falls due for renewal a second after it is issued. */
const DUE_AT_ONCE = { duration: '1h', renewBefore: '59m59s' };

async function certificateIn(site, secret) {
  const { data } = await world.cluster.waitFor(Secret, site.ref(secret));
  return new X509Certificate(Buffer.from(data['tls.crt'], 'base64'));
}

describe.concurrent('with cert-manager', () => {
  it("has a CA sign for the listener's names, again when they change, and again to renew", async () => {
    const site = await world.site();
    const root = certificate('root', 'root');
    await site.apply({ ...root, spec: { ...root.spec, isCA: true, commonName: 'Shop CA' } });
    const ca = await certificateIn(site, 'root');
    await site.apply(issuer('shop', 'Issuer', { ca: { secretName: 'root' } }));
    const signedFor = (names, unlike) =>
      world.cluster.until(`a new certificate is signed for ${names}`, async () => {
        const leaf = await certificateIn(site, 'tls');
        expect(leaf.subjectAltName).toBe(names.map((name) => `DNS:${name}`).join(', '));
        expect(leaf.serialNumber).not.toBe(unlike?.serialNumber);
        expect([leaf.issuer, leaf.verify(ca.publicKey)]).toEqual(['CN=Shop CA', true]);
        return leaf;
      });

    const spec = { ...using('shop'), duration: '1h' };
    await site.protect([https('web', ['tls']), https('api', ['tls'])], spec);
    const first = await signedFor(['web.example.com', 'api.example.com']);

    await site.settled('gw-web');
    await site.apply(gateway('gw', [https('web', ['tls'], 'www.example.com')]));
    const second = await signedFor(['www.example.com'], first);
    await site.enforced('p');
    expect(site.issuances()).toEqual(['root', 'gw-web', 'gw-web']);

    await site.apply(policy('p', 'gw', { ...spec, ...DUE_AT_ONCE }));
    const renewed = await signedFor(['www.example.com'], second);
    expect(Date.parse(renewed.validTo)).toBeGreaterThan(Date.parse(second.validTo));
    await site.apply(policy('p', 'gw', spec));
    await site.enforced('p');
    await site.delete(Gateway, 'gw');
  });

  it('reports a failing renewal at once, in the status, on the bus, at the gate and in a metric', async () => {
    const { cluster, service } = world;
    const site = await world.site();
    const states = await statesIn(cluster, site.namespace);
    await site.protect([https('web')], { duration: '1h' });
    await site.settled('gw-web');
    const mend = world.certManager.fail(site.namespace);
    await site.apply(policy('p', 'gw', DUE_AT_ONCE));

    const failed = { type: 'Issuing', status: 'False', reason: 'Failed' };
    await cluster.waitForCondition(Certificate, site.ref('gw-web'), failed);
    const { status } = await cluster.waitForCondition(Certificate, site.ref('gw-web'), {
      type: 'Ready',
    });
    const text = `certificate gw-web is not being renewed and expires at ${status.notAfter}`;
    await site.unenforced('p', text, 'RenewalFailed');
    await site.unenforced('p', 'the CA is out of order', 'RenewalFailed');
    const told = { reason: 'RenewalFailed', message: expect.stringContaining(text) };
    await cluster.until('the bus has it', () => {
      expect(states.at(-1)).toMatchObject({ health: 'Failing', ...told });
      return true;
    });
    expect(await site.gate()).toMatchObject({ passed: false, ...told });
    const labels = { policy_namespace: site.namespace, policy: 'p', certificate: 'gw-web' };
    expect(await service.metric(EXPIRY_METRIC, labels)).toBe(Date.parse(status.notAfter) / 1000);
    expect(await service.unservedAlertMetrics()).toEqual([]);
    await site.recorded(expect.stringContaining(`RenewalFailed ${text}`));

    mend();
    await site.protect([https('web')], { duration: '2h' });
    expect(await service.metrics()).not.toContain(`certificate_namespace="${site.namespace}"`);
  });

  it('is no longer enforced once the certificate expires during a renewal that hangs', async () => {
    const site = await world.site();
    world.certManager.hold(site.namespace);
    const issued = certificate('gw-web', 'web-tls', { namespace: site.namespace });
    issued.spec.dnsNames = ['web.example.com'];
    await site.apply(await secretFor(issued, { lifetimeMs: 4000 }));
    const privateKey = { algorithm: 'ECDSA' };
    await site.apply(gateway('gw', [https('web')]), policy('p', 'gw', { privateKey }));

    await site.unenforced('p', 'certificate gw-web is not ready: Expired');
    expect(await site.gate()).toMatchObject({ passed: false });
    await site.delete(Gateway, 'gw');
  });

  it('passes the gate, and comes to rest, when admission gives a Certificate a default', async () => {
    const { cluster } = world;
    const site = await world.site();
    await mutateCertificates(cluster, site.namespace, 'revisionHistoryLimit', 1);
    await site.protect();
    await cluster.waitFor(Certificate, site.ref('gw-web'), ({ metadata }) => metadata.annotations);
    expect((await site.get(Certificate, 'gw-web')).spec.revisionHistoryLimit).toBe(1);
    expect(await site.gate()).toMatchObject({ passed: true });

    await site.apply(gateway('gw', [https('web'), https('api')]));
    await cluster.waitForCondition(Certificate, site.ref('gw-api'), { type: 'Ready' });
    await site.enforced('p');
    expect(site.writes().filter((write) => write.endsWith('gw-web'))).toEqual(['patch gw-web']);
  });

  it("shows what cert-manager's validation says against a Certificate", async () => {
    const site = await world.site(KeelsonTLSPolicy);
    const secretTemplate = { labels: { backup: 'not a label value' } };
    const refused = certificate('probe', 'probe');
    const path = `/apis/cert-manager.io/v1/namespaces/${site.namespace}/certificates?dryRun=All`;
    await world.cluster.until('Certificates are validated', async () => {
      const attempt = world.cluster.plane.api.post(path, {
        ...refused,
        spec: { ...refused.spec, secretTemplate },
      });
      await expect(attempt).rejects.toThrow('spec.secretTemplate.labels');
      return true;
    });
    await site.apply(gateway('gw', [https('web')]), policy('p', 'gw', { secretTemplate }));
    const message = expect.stringMatching(
      /gw-web could not be written: .*spec\.secretTemplate\.labels/,
    );
    await site.shows('p', 'Enforced', { status: 'False', message });
    await site.delete(Gateway, 'gw');
  });

  it('puts labels and annotations on the Certificate and its Secret, and takes them off again', async () => {
    const { cluster } = world;
    const site = await world.site(KeelsonTLSPolicy);
    const template = {
      labels: { backup: 'daily' },
      annotations: { 'example.com/copy-to': 'edge' },
    };
    await site.protect([https('web')], { certificateTemplate: template, secretTemplate: template });
    const both = [
      [Certificate, site.ref('gw-web')],
      [Secret, site.ref('web-tls')],
    ];
    for (const [kind, ref] of both) {
      const { metadata } = await cluster.waitFor(kind, ref, (each) => each.metadata.labels.backup);
      expect(metadata).toMatchObject(template);
    }

    await site.protect();
    for (const [kind, ref] of both) {
      await cluster.waitFor(
        kind,
        ref,
        ({ metadata }) =>
          !/backup|copy-to/.test(JSON.stringify([metadata.labels, metadata.annotations])),
      );
    }
    expect(site.issuances()).toEqual(['gw-web']);
  });
});
