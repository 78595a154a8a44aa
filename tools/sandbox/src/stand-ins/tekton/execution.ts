import { PipelineRun, type PipelineRunStatus, TaskRun } from '@keelson/api-tekton';
import { keyOf, type Stored, timestamp } from '@keelson/kube';
import type { SandboxCluster } from '../../cluster.ts';
import { type Script, scriptOf } from './script.ts';

interface Verdict {
  status: 'True' | 'False' | 'Unknown';
  reason: string;
  message: string;
}

/** One PipelineRun on its way through the states that Tekton's controller reports. */
export class Execution {
  readonly #cluster: SandboxCluster;
  readonly #run: Stored<PipelineRun>;
  readonly #script: Script;
  readonly #startedAt = Date.now();
  #finishesAt: number;
  #cancelledAt: number | undefined;
  #stage: 'new' | 'running' | 'done' = 'new';

  constructor(cluster: SandboxCluster, run: Stored<PipelineRun>) {
    this.#cluster = cluster;
    this.#run = run;
    this.#script = scriptOf(run);
    this.#finishesAt = this.#startedAt + this.#script.takesMs;
  }

  hurry(): void {
    this.#finishesAt = Date.now();
  }

  /** Takes every step that is due. Returns the milliseconds until the next, if there is one. */
  async advance(latest: PipelineRun): Promise<number | undefined> {
    if (this.#stage === 'new') await this.#start();
    if (this.#stage === 'done') return undefined;

    if (latest.spec?.status === 'Cancelled') this.#cancelledAt ??= Date.now();
    const timesOutAt = this.#startedAt + this.#script.timeoutMs;
    const dueAt =
      this.#cancelledAt === undefined
        ? Math.min(this.#finishesAt, timesOutAt)
        : this.#cancelledAt + this.#script.stopsInMs;
    if (Date.now() < dueAt) return Math.max(1, dueAt - Date.now());

    if (this.#cancelledAt !== undefined) await this.#cancel();
    else if (timesOutAt < this.#finishesAt) await this.#timeOut();
    else await this.#complete();
    this.#stage = 'done';
    return undefined;
  }

  get #taskRun(): { namespace: string; name: string } {
    const { namespace, name } = this.#run.metadata;
    return { namespace, name: `${name}-${this.#script.task}` };
  }

  async #start(): Promise<void> {
    const { error, task } = this.#script;
    const { name, uid, labels } = this.#run.metadata;
    const message = `PipelineRun ${keyOf(this.#run)} awaiting remote resource`;
    await this.#report({ status: 'Unknown', reason: 'ResolvingPipelineRef', message });
    if (error) {
      await this.#report({ status: 'False', ...error });
      this.#stage = 'done';
      return;
    }

    const ownLabels = { 'tekton.dev/pipelineRun': name, 'tekton.dev/pipelineTask': task };
    const owner = { apiVersion: 'tekton.dev/v1', kind: 'PipelineRun', name, uid, controller: true };
    const taskRun: TaskRun = {
      apiVersion: 'tekton.dev/v1',
      kind: 'TaskRun',
      metadata: { ...this.#taskRun, labels: { ...labels, ...ownLabels }, ownerReferences: [owner] },
      spec: {
        serviceAccountName: this.#run.spec?.taskRunTemplate?.serviceAccountName ?? 'default',
      },
    };
    await this.#cluster.apply(taskRun);
    const { apiVersion, kind, metadata } = taskRun;
    await this.#report(
      {
        status: 'Unknown',
        reason: 'Running',
        message: 'Tasks Completed: 0 (Failed: 0, Cancelled 0), Incomplete: 1, Skipped: 0',
      },
      { childReferences: [{ apiVersion, kind, name: metadata.name, pipelineTaskName: task }] },
    );
    this.#stage = 'running';
  }

  /** A failed run's own message is only a count. The cause is on the TaskRun. */
  async #complete(): Promise<void> {
    const { failure, results } = this.#script;
    const outcome =
      failure === undefined
        ? ({ status: 'True', reason: 'Succeeded' } as const)
        : ({ status: 'False', reason: 'Failed' } as const);
    const message = `Tasks Completed: 1 (Failed: ${failure === undefined ? 0 : 1}, Cancelled 0), Skipped: 0`;
    await this.#reportTask({
      ...outcome,
      message: failure ?? 'All Steps have completed executing',
    });
    await this.#report({ ...outcome, message }, results.length > 0 ? { results } : {});
  }

  async #cancel(): Promise<void> {
    const message = `PipelineRun "${this.#run.metadata.name}" was cancelled`;
    await this.#interrupt({ status: 'False', reason: 'Cancelled', message });
  }

  async #timeOut(): Promise<void> {
    const limit = this.#run.spec?.timeouts?.pipeline ?? '1h0m0s';
    const message = `PipelineRun "${this.#run.metadata.name}" failed to finish within "${limit}"`;
    await this.#interrupt({ status: 'False', reason: 'PipelineRunTimeout', message });
  }

  async #interrupt(verdict: Verdict): Promise<void> {
    const message = `TaskRun "${this.#taskRun.name}" was cancelled.`;
    await this.#reportTask({ status: 'False', reason: 'TaskRunCancelled', message });
    await this.#report(verdict);
  }

  async #reportTask(verdict: Verdict): Promise<void> {
    await this.#cluster.patchStatus(TaskRun, this.#taskRun, {
      podName: `${this.#taskRun.name}-pod`,
      conditions: [{ type: 'Succeeded', ...verdict, lastTransitionTime: timestamp() }],
    });
  }

  async #report(verdict: Verdict, more: PipelineRunStatus = {}): Promise<void> {
    await this.#cluster.patchStatus(PipelineRun, this.#run.metadata, {
      conditions: [{ type: 'Succeeded', ...verdict, lastTransitionTime: timestamp() }],
      startTime: timestamp(new Date(this.#startedAt)),
      ...(verdict.status !== 'Unknown' && { completionTime: timestamp() }),
      ...more,
    });
  }
}
