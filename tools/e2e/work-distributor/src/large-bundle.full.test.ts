import { gzipSync } from 'node:zlib';
import { WorkBundle } from '@keelson/apis/keelson';
import { expect, it } from 'vitest';
import { configMap } from './manifests.fixture.ts';
import { messageOf, tenant } from './tenant.fixture.ts';
import { useWorld } from './world.fixture.ts';

// The leader exits if it cannot renew for two seconds, which fails every wait below.
const world = useWorld({
  leaderElection: { enabled: true, leaseDuration: '3s', renewDeadline: '2s', retryPeriod: '200ms' },
});

/** About 3 kB of YAML each, in many small nodes, which is what makes parsing slow. */
function manifests(count) {
  const data = Array.from({ length: 200 }, (_, key) => `  key-${key}: val\n`).join('');
  const document = (_, index) =>
    `---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: part-${index}\ndata:\n${data}`;
  return Array.from({ length: count }, document).join('');
}

async function createLarge(shop, text) {
  await world.hub.apply({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: {
      namespace: shop.namespace,
      name: 'large',
      labels: { 'keelson.dev/source': 'true' },
    },
    binaryData: { 'all.yaml.gz': gzipSync(text).toString('base64') },
  });
  await shop.create({ manifestsFrom: [{ configMapRef: { name: 'large' } }], suspend: true });
}

it('keeps its Lease and serves another bundle while it reads one at the limits', async () => {
  const [large, small] = await Promise.all([tenant(world), tenant(world)]);
  await createLarge(large, manifests(10_000));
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
  await createLarge(shop, Buffer.alloc(500 * 2 ** 20, '#'));
  expect(messageOf(await shop.stalled('LimitExceeded'))).toContain('32 MiB');
});
