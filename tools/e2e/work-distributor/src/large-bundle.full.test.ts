import { gzipSync } from 'node:zlib';
import { WorkBundle } from '@keelson/api-keelson';
import { expect, it } from 'vitest';
import { configMap } from './manifests.fixture.ts';
import { messageOf, tenant } from './tenant.fixture.ts';
import { useOwnWorld } from './world.fixture.ts';

// The leader exits if it cannot renew for three seconds, which fails every wait below.
const world = useOwnWorld({
  leaderElection: { enabled: true, leaseDuration: '4s', renewDeadline: '3s', retryPeriod: '200ms' },
});

/** About 3 kB of YAML each, in many small nodes, which is what makes parsing slow. */
function manifests(count) {
  const data = Array.from({ length: 200 }, (_, key) => `  key-${key}: val\n`).join('');
  const document = (_, index) =>
    `---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: part-${index}\ndata:\n${data}`;
  return Array.from({ length: count }, document).join('');
}

// Packed before the operator starts: its requests go through a proxy in this process.
const atTheLimits = gzipSync(manifests(10_000));
const pastTheLimit = Buffer.concat(Array(500).fill(gzipSync(Buffer.alloc(2 ** 20, '#'))));

async function createLarge(shop, zipped) {
  await world.hub.apply({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: {
      namespace: shop.namespace,
      name: 'large',
      labels: { 'keelson.dev/source': 'true' },
    },
    binaryData: { 'all.yaml.gz': zipped.toString('base64') },
  });
  await shop.create({ manifestsFrom: [{ configMapRef: { name: 'large' } }], suspend: true });
}

it('keeps its Lease and serves another bundle while it reads one at the limits', async () => {
  const [large, small] = await Promise.all([tenant(world), tenant(world)]);
  await createLarge(large, atTheLimits);
  await world.hub.waitFor(WorkBundle, large.ref, ({ metadata }) => metadata.finalizers);
  await small.create({ manifests: [configMap('app')] });
  await small.until(({ status }) => status.revision);
  await large.reconciling('Suspended');

  const firstStatus = ({ namespace }) =>
    world.service.proxy.writes.findIndex((it) => it.namespace === namespace && it.subresource);
  expect(firstStatus(small)).toBeLessThan(firstStatus(large));
  await small.ready();
});

it('refuses a source that unpacks past the limit, and stays up', async () => {
  const shop = await tenant(world);
  await createLarge(shop, pastTheLimit);
  expect(messageOf(await shop.stalled('LimitExceeded'))).toContain('32 MiB');
});
