import { GitLab } from '@keelson/api-gitlab';
import { Pod } from '@keelson/api-workloads';
import { builtService } from '@keelson/sandbox';
import { startSandbox } from '@keelson/testing';
import { expect, it, onTestFinished } from 'vitest';
import { gitlab } from './manifests.fixture.ts';
import pMap from 'p-map';

const POD_COUNT = 5000;
const MIB = 1024 * 1024;

// Each is one label short of belonging to GitLab.
const NEAR_MISSES = [
  { app: 'shop', release: 'gitlab' },
  { app: 'webservice' },
  { 'app.kubernetes.io/name': 'redis' },
];

it('does no more work, and holds no more memory, among 5,000 unrelated pods', async ({
  annotate,
}) => {
  const sandbox = await startSandbox({ clusters: { edge: {} } });
  onTestFinished(() => sandbox.stop());
  const { edge } = sandbox.clusters;
  const service = await edge.install(builtService('gitlab-status'));
  const namespace = await edge.createNamespace();
  const passes = () => service.metric('controller_runtime_reconcile_total');

  /** A new process, once it has judged a new spec from full caches. */
  async function residentAfterRestart(version) {
    await service.stop();
    const { metadata } = await edge.apply({
      ...gitlab({ version }),
      metadata: { namespace, name: 'gitlab' },
    });
    await service.start();
    await edge.waitForCondition(GitLab, metadata, { type: 'Ready', status: 'False' });
    return (await service.metric('process_resident_memory_bytes')) / MIB;
  }

  const alone = await residentAfterRestart('1.0.0');
  const before = await passes();
  const env = Array.from({ length: 20 }, (_, index) => ({
    name: `SETTING_${index}`,
    value: 'x'.repeat(100),
  }));
  await pMap(
    Array.from({ length: POD_COUNT }, (_, index) => ({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: {
        namespace,
        name: `pod-${index}`,
        labels: NEAR_MISSES[index % NEAR_MISSES.length],
      },
      spec: { containers: [{ name: 'main', image: 'shop', env }] },
    })),
    (pod) => edge.client.create(Pod, pod).then(() => undefined),
    { concurrency: 16 },
  );
  expect(await passes()).toBe(before);

  const crowded = await residentAfterRestart('2.0.0');
  await annotate(`resident MiB: ${alone.toFixed(1)} alone, ${crowded.toFixed(1)} among the pods`);
  expect(crowded - alone).toBeLessThan(8);
});
