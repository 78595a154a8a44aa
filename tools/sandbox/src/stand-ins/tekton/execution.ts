import { canonicalDuration, durationMs } from '@keelson/api-schema';
import {
  PipelineRun,
  type PipelineRunSpec,
  type PipelineRunStatus,
  TaskRun,
} from '@keelson/api-tekton';
import { keyOf, type Kind, type Stored, timestamp } from '@keelson/kube';
import type { SandboxCluster } from '@keelson/testing';
import { resolve } from './resolution.ts';
import { type Script, scriptOf } from './script.ts';

const ServiceAccount: Kind = {
  apiVersion: 'v1',
  kind: 'ServiceAccount',
  plural: 'serviceaccounts',
  namespaced: true,
};

interface Progress {
  status: 'True' | 'False' | 'Unknown';
  reason: string;
  message: string;
}

interface Task {
  readonly name: string;
  readonly ref: { namespace: string; name: string };
  readonly script: Script;
}

/** One PipelineRun that is no longer pending, on its way through the states that Tekton reports. */
export class Execution {
  readonly #cluster: SandboxCluster;
  readonly #run: Stored<PipelineRun>;
  readonly #startedAt = Date.now();
  #task: Task | undefined;
  #done = false;

  constructor(cluster: SandboxCluster, run: Stored<PipelineRun>) {
    this.#cluster = cluster;
    this.#run = run;
  }

  /** Takes every step that is due. Returns the milliseconds until the next, if there is one. */
  async advance(latest: PipelineRun, hurried: boolean): Promise<number | undefined> {
    if (this.#done) return undefined;
    const waitMs = await this.#step(latest, hurried);
    this.#done = waitMs === undefined;
    return waitMs;
  }

  async #step({ spec }: PipelineRun, hurried: boolean): Promise<number | undefined> {
    const subject = `PipelineRun "${this.#run.metadata.name}"`;
    if (spec?.status === 'Cancelled') {
      await this.#interrupt('Cancelled', `${subject} was cancelled`);
      return undefined;
    }
    const task = (this.#task ??= await this.#start());
    if (!task) return undefined;

    const limit = limitOf(spec?.timeouts);
    const timesOutAt = this.#startedAt + limit.ms;
    const endsAt = this.#startedAt + (hurried ? 0 : task.script.takesMs);
    const waitMs = Math.min(endsAt, timesOutAt) - Date.now();
    if (waitMs > 0) return waitMs;

    if (endsAt <= timesOutAt) await this.#complete(task);
    else await this.#interrupt('PipelineRunTimeout', `${subject} ${limit.complaint}`);
    return undefined;
  }

  /** Gives no task if the run has failed already. */
  async #start(): Promise<Task | undefined> {
    const { namespace, name, uid, labels } = this.#run.metadata;
    const message = `PipelineRun ${keyOf(this.#run)} awaiting remote resource`;
    await this.#report({ status: 'Unknown', reason: 'ResolvingPipelineRef', message });
    const pipeline = resolve(this.#run);
    if (typeof pipeline === 'string') {
      const message = `Error retrieving pipeline for pipelinerun ${keyOf(this.#run)}: ${pipeline}`;
      await this.#report({ status: 'False', reason: 'CouldntGetPipeline', message });
      return undefined;
    }

    const ref = { namespace, name: `${name}-${pipeline.name}` };
    const task = { name: pipeline.name, ref, script: scriptOf(pipeline, this.#run.spec?.params) };
    const serviceAccountName = this.#run.spec?.taskRunTemplate?.serviceAccountName ?? 'default';
    const ownLabels = { 'tekton.dev/pipelineRun': name, 'tekton.dev/pipelineTask': task.name };
    const owner = { apiVersion: 'tekton.dev/v1', kind: 'PipelineRun', name, uid, controller: true };
    const { apiVersion, kind } = await this.#cluster.apply<TaskRun>({
      apiVersion: 'tekton.dev/v1',
      kind: 'TaskRun',
      metadata: { ...ref, labels: { ...labels, ...ownLabels }, ownerReferences: [owner] },
      spec: { serviceAccountName },
    });
    await this.#report(
      {
        status: 'Unknown',
        reason: 'Running',
        message: 'Tasks Completed: 0 (Failed: 0, Cancelled 0), Incomplete: 1, Skipped: 0',
      },
      { childReferences: [{ apiVersion, kind, name: ref.name, pipelineTaskName: task.name }] },
    );

    // On a whole cluster every namespace has the account `default`.
    const account = { namespace, name: serviceAccountName };
    if (account.name === 'default' || (await this.#cluster.get(ServiceAccount, account)))
      return task;
    await this.#end(task, {
      status: 'False',
      reason: 'PodCreationFailed',
      message: `failed to create task run pod "${ref.name}": translating TaskSpec to Pod: serviceaccounts "${account.name}" not found. Maybe invalid TaskSpec`,
    });
    return undefined;
  }

  /** Tekton tells of a step's exit code, and never of what it printed. */
  #complete(task: Task): Promise<void> {
    const { exitCode, results } = task.script;
    const failure = `"step-${task.name}" exited with code ${exitCode}: Error`;
    const progress: Progress =
      exitCode === 0
        ? { status: 'True', reason: 'Succeeded', message: 'All Steps have completed executing' }
        : { status: 'False', reason: 'StepFailed', message: failure };
    return this.#end(task, progress, results.length > 0 ? { results } : {});
  }

  /** A failed run's own message is only a count. The cause is on the TaskRun. */
  async #end(task: Task, progress: Progress, more: PipelineRunStatus = {}): Promise<void> {
    const failed = progress.status === 'False';
    const message = `Tasks Completed: 1 (Failed: ${failed ? 1 : 0}, Cancelled 0), Skipped: 0`;
    await this.#reportTask(task, progress);
    await this.#report({ ...progress, reason: failed ? 'Failed' : 'Succeeded', message }, more);
  }

  /** Tekton says that the run has ended before it has stopped the task. */
  async #interrupt(reason: string, message: string): Promise<void> {
    await this.#report({ status: 'False', reason, message });
    if (!this.#task) return;
    await this.#reportTask(this.#task, {
      status: 'False',
      reason: 'TaskRunCancelled',
      message: `TaskRun "${this.#task.ref.name}" was cancelled.`,
    });
  }

  async #reportTask({ ref }: Task, progress: Progress): Promise<void> {
    await this.#cluster.patchStatus(TaskRun, ref, {
      podName: `${ref.name}-pod`,
      conditions: [{ type: 'Succeeded', ...progress, lastTransitionTime: timestamp() }],
    });
  }

  async #report(progress: Progress, more: PipelineRunStatus = {}): Promise<void> {
    await this.#cluster.patchStatus(PipelineRun, this.#run.metadata, {
      conditions: [{ type: 'Succeeded', ...progress, lastTransitionTime: timestamp() }],
      startTime: timestamp(new Date(this.#startedAt)),
      ...(progress.status !== 'Unknown' && { completionTime: timestamp() }),
      ...more,
    });
  }
}

/** The catalog's pipelines have no finally tasks, so the tasks' limit ends the run too. */
function limitOf({ pipeline = '1h', tasks, finally: last }: PipelineRunSpec['timeouts'] = {}): {
  ms: number;
  complaint: string;
} {
  const [wholeMs = 0, lastMs = 0] = [pipeline, last ?? '0'].map(durationMs);
  const own = tasks ?? (wholeMs > 0 && lastMs > 0 ? `${wholeMs - lastMs}ms` : '0');
  const tasksMs = durationMs(own) ?? 0;
  return tasksMs > 0 && tasksMs !== wholeMs
    ? {
        ms: tasksMs,
        complaint: `failed due to tasks failed to finish within "${canonicalDuration(own) ?? own}"`,
      }
    : {
        ms: wholeMs || Infinity,
        complaint: `failed to finish within "${canonicalDuration(pipeline) ?? pipeline}"`,
      };
}
