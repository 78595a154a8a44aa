import { setTimeout as delay } from 'node:timers/promises';
import { GitLab } from '@keelson/api-gitlab';
import { Pod } from '@keelson/api-workloads';
import { isConditionTrue, type Stored } from '@keelson/kube';
import { releaseFile } from '@keelson/replays';
import { startGitLabHealth } from '@keelson/sandbox/stand-ins/gitlab-health';
import { startKubelet } from '@keelson/sandbox/stand-ins/kubelet';
import { pathOf, type SandboxCluster } from '@keelson/testing';
import { type Benchmark, built, numbered, scaled, withSandbox } from '../benchmark.ts';
import { atMost, median } from '../figure.ts';
import { Observer, timeUntil } from '../observer.ts';
import { interleave, typical } from '../rounds.ts';
import pMap from 'p-map';

const FAILURES_PER_ROUND = 20;
/** Lets the workload controllers finish with one failure before the next. */
const PAUSE_MS = 100;

async function installInstance(edge: SandboxCluster, namespace: string): Promise<Stored<Pod>> {
  const gitlab = { namespace, name: 'gitlab' };
  await edge.ensureNamespace(namespace);
  await edge.applyFile(releaseFile('18.9.1'), { namespace });
  // Back to the default interval.
  await edge.patch(GitLab, gitlab, { spec: { probe: null } });
  await edge.waitForCondition(GitLab, gitlab, { type: 'Ready' }, { timeoutMs: 600_000 });
  return edge.waitFor(Pod, { namespace, name: 'gitlab-gitaly-0' });
}

const isReady = ({ status }: Pod): boolean => isConditionTrue(status?.conditions, 'Ready');

function crashed({ status }: Pod): object {
  const state = { waiting: { reason: 'CrashLoopBackOff' } };
  return {
    conditions: status?.conditions?.map((each) =>
      each.type.endsWith('Ready') ? { ...each, status: 'False' } : each,
    ),
    containerStatuses: status?.containerStatuses?.map((each) => ({ ...each, ready: false, state })),
  };
}

export const podFailure: Benchmark = (settings) =>
  withSandbox({ clusters: { edge: {} } }, async ({ clusters: { edge } }) => {
    const count = scaled(100, settings);
    await startKubelet(edge, { application: await startGitLabHealth(edge) });
    await edge.install(built('gitlab-status'));
    await edge.startControllers();
    const gitalys = await pMap(numbered('gitlab', count), (name) => installInstance(edge, name), {
      concurrency: 8,
    });

    const spec = { containers: [{ name: 'gitaly', image: 'registry.example.com/gitaly' }] };
    await edge.plane.api.post(pathOf(Pod, 'default'), { metadata: { name: 'bystander' }, spec });
    const bystander = await edge.waitFor(Pod, { namespace: 'default', name: 'bystander' }, isReady);
    const [pods, gitlabs] = [await Observer.start(edge, Pod), await Observer.start(edge, GitLab)];

    /** The median time from a pod's failure until `seen` tells of it. Each pod is then mended. */
    const failuresOf =
      (victims: readonly Pod[], seen: (victim: Pod, ready: boolean) => Promise<number>) =>
      async () => {
        const latencies: number[] = [];
        while (latencies.length < FAILURES_PER_ROUND) {
          for (const victim of victims.slice(0, FAILURES_PER_ROUND)) {
            const path = `${pathOf(Pod, victim.metadata.namespace)}/${victim.metadata.name}/status`;
            const write = (status: unknown) => () => edge.plane.api.patch(path, { status });
            latencies.push(await timeUntil([seen(victim, false)], write(crashed(victim))));
            await delay(PAUSE_MS);
            await timeUntil([seen(victim, true)], write(victim.status));
            await delay(PAUSE_MS);
          }
        }
        return median(latencies);
      };

    const write = failuresOf([bystander], ({ metadata }, ready) =>
      pods.when(
        'the pod changes',
        (pod) => pod.metadata.name === metadata.name && isReady(pod) === ready,
      ),
    );
    const subject = failuresOf(gitalys, ({ metadata: { namespace } }, ready) =>
      gitlabs.when(
        `GitLab in ${namespace} has ready: ${String(ready)}`,
        ({ metadata, status }) => metadata.namespace === namespace && status?.ready === ready,
      ),
    );
    const rounds = await interleave({ write, subject }, settings);
    return [
      {
        work: `A pod fails, until the status says so, with ${count} GitLabs`,
        measure: 'latency ÷ one write and its watch event',
        target: atMost(3),
        samples: rounds.map((round) => round.subject / round.write),
        detail: `${typical(rounds, (r) => r.subject)} ms; one write ${typical(rounds, (r) => r.write)} ms`,
      },
    ];
  });
