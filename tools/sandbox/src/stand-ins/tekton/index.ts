import { PipelineRun, TaskRun } from '@keelson/api-tekton';
import { keyOf, type ObjectRef, type Stored } from '@keelson/kube';
import type { SandboxCluster } from '../../cluster.ts';
import { type CrdSet, smallCrd } from '../../crds.ts';
import { Execution } from './execution.ts';
import { isDone } from './script.ts';
import { startWebhook } from './webhook.ts';

const SUCCEEDED = '.status.conditions[?(@.type=="Succeeded")]';
const printerColumns = [
  { name: 'Succeeded', type: 'string', jsonPath: `${SUCCEEDED}.status` } as const,
  { name: 'Reason', type: 'string', jsonPath: `${SUCCEEDED}.reason` } as const,
];

export const tektonCrds: CrdSet = {
  upstream: 'tekton',
  small: [smallCrd(PipelineRun, { printerColumns }), smallCrd(TaskRun, { printerColumns })],
};

export interface TektonStandIn {
  /** Every run that was ever seen, deleted ones too, as it was at first. */
  runs(): Stored<PipelineRun>[];
  /** Ends a run now, as it would have ended after its `standInSeconds`. */
  finish(run: ObjectRef): void;
  /** Leaves every run as it is, until the returned function is called. */
  pause(): () => void;
}

/**
 * A stand-in for Tekton's controller and admission webhook. It runs no container: each run has one
 * task, which succeeds at once unless the parameters in `Script` say otherwise.
 */
export async function startTekton(cluster: SandboxCluster): Promise<TektonStandIn> {
  const seen = new Map<string, Stored<PipelineRun>>();
  const executions = new Map<string, Execution>();
  const hurried = new Set<string>();
  let paused = false;
  const remember = (run: Stored<PipelineRun>): void => {
    if (!seen.has(run.metadata.uid)) seen.set(run.metadata.uid, run);
  };

  await startWebhook(cluster);
  const loop = await cluster.react(
    'tekton',
    PipelineRun,
    async (run) => {
      remember(run);
      const { uid, deletionTimestamp } = run.metadata;
      if (paused || isDone(run) || deletionTimestamp) return undefined;
      const execution = executions.get(uid) ?? new Execution(cluster, run);
      executions.set(uid, execution);
      if (hurried.delete(keyOf(run))) execution.hurry();
      return execution.advance(run);
    },
    {
      onDelete: (run) => {
        remember(run);
        executions.delete(run.metadata.uid);
      },
    },
  );

  return {
    runs: () => [...seen.values()],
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
