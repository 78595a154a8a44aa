import { Certificate } from '@keelson/api-cert-manager';
import { Gateway } from '@keelson/api-gateway';
import { TLSPolicy } from '@keelson/api-kuadrant';
import { checkGate } from '@keelson/bus';
import { connectPeer } from '@keelson/sandbox';
import {
  certManagerCrds,
  gatewayApiCrds,
  startCertManager,
} from '@keelson/sandbox/stand-ins/cert-manager';
import { blocksOf, openTerminal, readPage } from '@keelson/sandbox/testing';
import { describe, expect, it } from 'vitest';
import { admissionScenarios } from './acceptance.fixture.ts';
import { gateway, https, issuer, policy, using } from './objects.fixture.ts';
import { idle, RELEASE, useCluster } from './world.fixture.ts';

const page = readPage('tls-controller.md');
const [install, tryIt] = blocksOf(page, 'sh');

// The tests build on each other: the cluster starts with nothing but the chart and its own CRD.
const world = useCluster({ nats: true }, async (world) => {
  world.shell = openTerminal(world.sandbox, { inCheckout: true }).sh;
  await world.shell(install);
  world.service = await world.cluster.install(RELEASE);
});

it('starts with neither dependency, says so on each policy, and goes to work when they arrive', async () => {
  const { cluster, service } = world;
  const inDefault = (object) => ({
    ...object,
    metadata: { ...object.metadata, namespace: 'default' },
  });
  const { metadata } = await cluster.apply(inDefault(policy('p', 'gw')));
  const lacks = (names) =>
    cluster.waitFor(TLSPolicy, metadata, ({ status }) => {
      const message = expect.stringContaining(`[${names}] is not installed`);
      expect(status.conditions).toMatchObject([
        { type: 'Accepted', status: 'False', reason: 'MissingDependency', message },
      ]);
      return true;
    });
  const detected = () =>
    service.metric('kuadrant_dependency_detected', { dependency: 'cert-manager' });

  await lacks('Gateway API, Cert Manager');
  expect(await detected()).toBe(0);
  expect(await service.unservedAlertMetrics()).toEqual([]);
  const alerting = { policy_namespace: 'default', policy: 'p', reason: 'MissingDependency' };
  expect(await service.metric('keelson_tls_controller_policy_not_enforced', alerting)).toBe(1);

  await cluster.plane.installCrds(gatewayApiCrds.small);
  await lacks('Cert Manager');
  await cluster.plane.installCrds(certManagerCrds.small);
  world.certManager = await startCertManager(cluster);
  await cluster.apply(inDefault(issuer('ca')));
  await cluster.apply(inDefault(gateway('gw', [https('web')])));
  await cluster.waitForCondition(TLSPolicy, metadata, { type: 'Enforced' });

  expect(await detected()).toBe(1);
  expect(
    await service.metric('kuadrant_controller_registered', { controller: 'tls_policies' }),
  ).toBe(1);
  expect(await service.metric('kuadrant_policies_total', { kind: 'TLSPolicy' })).toBe(1);
  await expect.poll(() => service.metric('kuadrant_policies_enforced', { status: 'true' })).toBe(1);
});

describe('admission', () => admissionScenarios(world));

it("takes an external issuer's own kind, and judges the policy by its Certificates", async () => {
  const site = await world.site();
  const issuerRef = { group: 'awspca.cert-manager.io', kind: 'AWSPCAClusterIssuer', name: 'pca' };
  await site.protect([https('web')], { issuerRef });
  expect((await site.get(Certificate, 'gw-web')).spec.issuerRef).toEqual(issuerRef);
});

it('does what its page says, and the page names every field and metric', async () => {
  expect(await world.shell(tryIt)).toContain(blocksOf(page, 'text')[0]);
  const commands = [...page.matchAll(/^\| `(keelson topology.*?)`/gm)].map(
    ([, command]) => command,
  );
  expect(commands).toHaveLength(5);
  for (const command of commands)
    expect(await world.shell(command)).toContain('Certificate gateways/gitlab-web');

  const served = [
    ...(await world.service.metrics()).matchAll(/^# TYPE ((?:kuadrant|keelson_tls)_\w+)/gm),
  ];
  const listed = [...page.matchAll(/^\| `((?:kuadrant|keelson_tls)_\w+)`/gm)];
  expect(listed.map(([, name]) => name).sort()).toEqual(served.map(([, name]) => name).sort());

  const fieldsOf = ({ properties }, path) =>
    properties
      ? Object.entries(properties).flatMap(([name, child]) => fieldsOf(child, [...path, name]))
      : path.join('.');
  const { spec } = TLSPolicy.definition().spec.versions[0].schema.openAPIV3Schema.properties;
  for (const field of fieldsOf(spec, ['spec'])) expect(page).toContain(`\`${field}\``);
});

it('serves only the namespaces that it is given, with rights in those alone', async () => {
  const { cluster, service } = world;
  const [inside, outside] = [await world.site(), await world.site()];
  await service.upgrade({ watchNamespaces: [inside.namespace] });
  await cluster.apply(issuer('everyone', 'ClusterIssuer'));
  await outside.apply(gateway('gw', [https('web')]), policy('p', 'gw'));
  await inside.protect([https('web')], using('everyone', 'ClusterIssuer'));
  await inside.delete(Gateway, 'gw');
  await inside.has();
  await idle(world);
  expect((await outside.get(TLSPolicy, 'p')).status).toBeUndefined();

  const identity = '--as=system:serviceaccount:keelson-system:tls-controller';
  const rights = await cluster.kubectl([
    'auth',
    'can-i',
    '--list',
    '-n',
    outside.namespace,
    identity,
  ]);
  expect(rights.match(/^\S+(cert-manager|kuadrant|gateway)\S+/gm)).toEqual([
    'clusterissuers.cert-manager.io',
  ]);

  const peer = await connectPeer(cluster, 'hub');
  const verdict = await cluster.until('the gate answers', () =>
    peer.call(
      checkGate.TLSPolicy,
      { name: 'p' },
      { cluster: 'edge', namespace: outside.namespace },
    ),
  );
  expect(verdict).toMatchObject({ passed: false, reason: 'NotWatched' });
});
