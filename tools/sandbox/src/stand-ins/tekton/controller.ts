import { PipelineRun } from '@keelson/api-tekton';
import { keyOf, type Stored, timestamp } from '@keelson/kube';
import type { SandboxCluster } from '@keelson/testing';
import type { TektonBackEnd } from './back-end.ts';
import { Execution } from './execution.ts';
import { isDone } from './validation.ts';
import { startWebhook } from './webhook.ts';

/** A stand-in for Tekton's controller, webhook and git resolver. It makes no pod. */
export async function startStandIn(cluster: SandboxCluster): Promise<TektonBackEnd> {
  const executions = new Map<string, Execution>();
  const hurried = new Set<string>();
  let paused = false;

  await startWebhook(cluster);
  const loop = await cluster.react(
    'tekton',
    PipelineRun,
    (run) => {
      const { uid } = run.metadata;
      if (paused || isDone(run) || run.metadata.deletionTimestamp) return undefined;
      if (run.spec?.status === 'PipelineRunPending') return reportPending(cluster, run);
      const execution = executions.get(uid) ?? new Execution(cluster, run);
      executions.set(uid, execution);
      return execution.advance(run, hurried.has(keyOf(run)));
    },
    {
      onDelete: (run) => {
        executions.delete(run.metadata.uid);
        hurried.delete(keyOf(run));
      },
    },
  );

  return {
    finish: (run) => {
      hurried.add(keyOf(run));
      loop.wake(run);
    },
    pause: () => {
      paused = true;
      return () => {
        paused = false;
        loop.wake();
      };
    },
  };
}

async function reportPending(cluster: SandboxCluster, run: Stored<PipelineRun>): Promise<void> {
  if (run.status?.conditions) return;
  const reason = 'PipelineRunPending';
  const message = `PipelineRun "${run.metadata.name}" is pending`;
  await cluster.patchStatus(PipelineRun, run.metadata, {
    conditions: [
      { type: 'Succeeded', status: 'Unknown', reason, message, lastTransitionTime: timestamp() },
    ],
  });
}
