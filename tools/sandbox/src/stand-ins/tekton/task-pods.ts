import { Pod, type PodStatus } from '@keelson/api-workloads';
import { keyOf, type ObjectRef, timestamp } from '@keelson/kube';
import type { SandboxCluster } from '@keelson/testing';
import { podStatus } from '../kubelet/pod-status.ts';
import { PIPELINES } from './catalog.ts';
import { type Script, scriptOf } from './script.ts';

/** The types of the entries in a step's termination message. */
const TASK_RESULT = 1;
const INTERNAL_RESULT = 3;

/**
 * A stand-in for the kubelet, for the pods that the real Tekton makes from the catalog. It does what
 * Tekton's entrypoint would in each. Gives the function that ends a run's step at once.
 */
export async function playTaskPods(cluster: SandboxCluster): Promise<(run: ObjectRef) => void> {
  const hurried = new Set<string>();
  const beganAt = new Map<string, number>();

  const loop = await cluster.react(
    'kubelet',
    Pod,
    async (pod) => {
      const { namespace, uid, labels = {}, annotations = {}, deletionTimestamp } = pod.metadata;
      const pipeline = PIPELINES.find(({ name }) => name === labels['tekton.dev/pipelineTask']);
      if (!pipeline || deletionTimestamp) return undefined;
      if (pod.status?.phase === 'Pending') {
        return cluster.patchStatus(Pod, pod.metadata, runningStatus(pod));
      }
      // The entrypoint holds the step back until Tekton has seen the pod run.
      if (pod.status?.phase !== 'Running' || !annotations['tekton.dev/ready']) return undefined;

      const script = scriptOf(pipeline, pod.spec.containers[0]?.env);
      const began = beganAt.get(uid) ?? Date.now();
      beganAt.set(uid, began);
      const run = keyOf({ namespace, name: labels['tekton.dev/pipelineRun'] ?? '' });
      const waitMs = hurried.has(run) ? 0 : began + script.takesMs - Date.now();
      if (waitMs > 0) return waitMs;
      return cluster.patchStatus(Pod, pod.metadata, endedStatus(pod, script, new Date(began)));
    },
    { onDelete: (pod) => beganAt.delete(pod.metadata.uid) },
  );

  return (run) => {
    hurried.add(keyOf(run));
    loop.wake();
  };
}

function runningStatus(pod: Pod): PodStatus {
  return podStatus(
    { ...pod, spec: { ...pod.spec, restartPolicy: 'Always' } },
    'Healthy',
    timestamp(),
  );
}

function endedStatus(pod: Pod, { exitCode, results }: Script, began: Date): PodStatus {
  const status = podStatus(pod, exitCode === 0 ? 'Healthy' : 'Failed', timestamp());
  const message = JSON.stringify([
    ...results.map(({ name, value }) => ({
      key: name,
      value: typeof value === 'string' ? value : JSON.stringify(value),
      type: TASK_RESULT,
    })),
    { key: 'StartedAt', value: began.toISOString(), type: INTERNAL_RESULT },
  ]);
  const containerStatuses = status.containerStatuses?.map(({ state, ...container }) => {
    const terminated = { ...state?.terminated, exitCode, message, finishedAt: timestamp() };
    return { ...container, state: { terminated } };
  });
  return { ...status, containerStatuses };
}
