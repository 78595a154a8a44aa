import { crdSet } from '@keelson/sandbox';
import { Certificate, ClusterIssuer } from '@keelson/api-cert-manager';
import { TLSPolicy } from '@keelson/api-kuadrant';
import { certManagerCrds, gatewayApiCrds } from '@keelson/sandbox/stand-ins/cert-manager';
import { startSandbox } from '@keelson/testing';
import { expect, it, onTestFinished } from 'vitest';
import { condition, gateway, https, issuer, policy, using } from './objects.fixture.ts';
import { idle, RELEASE } from './world.fixture.ts';
import pMap from 'p-map';

const namespace = 'default';
const LONG = { timeoutMs: 600_000, intervalMs: 1000 };

/**
 * What one listener edit costs among each number of Gateways, all in one namespace and under one
 * ClusterIssuer. Nothing plays cert-manager, so that the edit is the only event.
 */
async function costsOfOneEdit(...counts) {
  const crds = [crdSet({ upstream: 'kuadrant' }), gatewayApiCrds, certManagerCrds];
  const sandbox = await startSandbox({ clusters: { edge: { crds } }, audit: false });
  onTestFinished(() => sandbox.stop());
  const cluster = sandbox.clusters.edge;
  const service = await cluster.install({ ...RELEASE, proxy: true });
  const apply = (object) =>
    cluster.apply({ ...object, metadata: { ...object.metadata, namespace } });
  const { metadata } = await cluster.apply(issuer('shared', 'ClusterIssuer'));
  await cluster.patchStatus(ClusterIssuer, metadata, { conditions: [condition('Ready')] });

  const costs = [];
  const visits = () => service.metric('keelson_tls_controller_nodes_visited_total');
  for (const [round, count] of counts.entries()) {
    const names = Array.from({ length: count }, (_, index) => `gw${index}`).slice(
      counts[round - 1],
    );
    const create = async (name) => {
      await apply(gateway(name, [https('web', [name])]));
      await apply(policy(name, name, using('shared', 'ClusterIssuer')));
    };
    await pMap(names, create, { concurrency: 8 });
    const allReported = async () =>
      (await cluster.list(TLSPolicy)).every((each) => each.status?.conditions.length === 2);
    await cluster.until('every policy is accepted', allReported, LONG);
    await idle({ cluster, service });
    expect(await cluster.list(Certificate)).toHaveLength(count);

    const [name] = names;
    const before = { visits: await visits(), requests: service.proxy.requests.length };
    await apply(gateway(name, [https('web', [name], 'new.example.com')]));
    await cluster.waitFor(
      Certificate,
      { namespace, name: `${name}-web` },
      (each) => each.metadata.generation === 2,
    );
    await idle({ cluster, service });
    const calls = service.proxy.requests
      .slice(before.requests)
      .filter(({ resource, verb }) => resource !== 'leases' && verb !== 'watch')
      .map(({ verb, resource }) => `${verb} ${resource}`);
    costs.push({ visits: (await visits()) - before.visits, calls });
  }
  return costs;
}

it('visits as many nodes and makes the same calls for one edit among 2,000 Gateways as among 20', async () => {
  const [few, many] = await costsOfOneEdit(20, 2000);
  expect(few.calls).toEqual(['update certificates', 'patch gateways']);
  expect(few.visits).toBeGreaterThan(0);
  expect(many).toEqual(few);
});
