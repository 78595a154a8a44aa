import type { GitLabCondition } from '@keelson/api-gitlab';
import type { StatefulSet } from '@keelson/api-workloads';
import { findCondition, isConditionTrue } from '@keelson/kube';
import { type Installation, nameOf, type Workload, workloadsOf } from './installation.ts';
import { isReady, worstFault } from './pods.ts';
import { countsOf, hasUnseenSpec, replicaFailure } from './serving.ts';
import { parseVersion, railsWorkloads, readyVersions, versionOf } from './version.ts';

const type = 'Progressing';

interface Versions {
  readonly running: string | undefined;
  readonly wanted: string | undefined;
}

/** Whether every workload has reached its spec, and then whether that is the wanted version. */
export function progressingCondition(
  installation: Installation,
  versions: Versions,
): GitLabCondition<typeof type> {
  const rolling = workloadsOf(installation).filter((workload) => !isRolledOut(workload));
  const overdue = rolling.find(isOverdue);
  if (overdue) {
    const message = explain(overdue, 'missed its progress deadline');
    return { type, status: 'False', reason: 'ProgressDeadlineExceeded', message };
  }
  const paused = rolling.find(({ object }) => object.kind === 'Deployment' && object.spec.paused);
  if (paused) {
    return { type, status: 'True', reason: 'RolloutPaused', message: explain(paused, 'is paused') };
  }
  const slowest = rolling.find(causeOf) ?? rolling[0];
  const progress = slowest ? explain(slowest, 'is rolling out') : 'waiting for the Rails pods';
  const target = upgradeTarget(installation, versions.running);
  if (target) {
    const message = `moving to ${target}: ${progress}`;
    return { type, status: 'True', reason: 'Upgrading', message };
  }
  if (slowest) return { type, status: 'True', reason: 'RollingOut', message: progress };
  return atRest(installation, versions);
}

/** Says which rollout cannot go on by itself, if any. */
export function stalledRollout(installation: Installation): string | undefined {
  const stalled = workloadsOf(installation).find((each) => isOverdue(each) || replicaFailure(each));
  return stalled && explain(stalled, 'is stalled');
}

function atRest(
  installation: Installation,
  { running, wanted }: Versions,
): GitLabCondition<typeof type> {
  if (!running) {
    const message = 'no Ready Rails pod has a version in its image tag or its version label';
    return { type, status: 'Unknown', reason: 'VersionUnknown', message };
  }
  if (wanted !== undefined && parseVersion(wanted) !== running) {
    const message = `spec.version is ${wanted}, but ${running} runs and nothing is rolling out`;
    return { type, status: 'False', reason: 'VersionMismatch', message };
  }
  const other = readyVersions(installation).find((version) => version !== running);
  if (other) {
    const message = `Rails pods run both ${running} and ${other}, and nothing is rolling out`;
    return { type, status: 'False', reason: 'VersionMismatch', message };
  }
  const message = `every workload is rolled out at ${running}`;
  return { type, status: 'False', reason: 'UpToDate', message };
}

/** The version in a Rails pod template, if another one runs there, or ran last. */
function upgradeTarget(installation: Installation, running?: string): string | undefined {
  const rails = railsWorkloads(installation);
  const anyReady = rails.some(({ pods }) => pods.some(isReady));
  for (const { object, pods, container } of rails) {
    const target = versionOf(object.spec.template, container);
    const current = anyReady
      ? pods.filter(isReady).map((pod) => versionOf(pod, container))
      : [running];
    if (target && current.some((version) => version && version !== target)) return target;
  }
  return undefined;
}

function isRolledOut(workload: Workload): boolean {
  const { object } = workload;
  const { desired, total, ready, available, updated } = countsOf(workload);
  if (hasUnseenSpec(object) || total !== desired || ready !== desired) return false;
  if (object.kind === 'StatefulSet') return isUpdated(object, desired);
  if (object.kind === 'DaemonSet')
    return updated === desired || object.spec.updateStrategy?.type === 'OnDelete';
  return (
    updated === desired &&
    available === desired &&
    isConditionTrue(object.status?.conditions, 'Available')
  );
}

function isUpdated({ spec, status = {} }: StatefulSet, desired: number): boolean {
  if (spec.updateStrategy?.type === 'OnDelete') return true;
  const partition = spec.updateStrategy?.rollingUpdate?.partition ?? 0;
  if (partition > 0) return (status.updatedReplicas ?? 0) >= desired - partition;
  return status.currentRevision === status.updateRevision;
}

function isOverdue({ object }: Workload): boolean {
  return (
    object.kind === 'Deployment' &&
    !hasUnseenSpec(object) &&
    findCondition(object.status?.conditions, 'Progressing')?.reason === 'ProgressDeadlineExceeded'
  );
}

function causeOf(workload: Workload): string | undefined {
  const fault = replicaFailure(workload) ?? worstFault(workload.pods);
  return fault?.reason === 'Starting' ? undefined : fault?.message;
}

function explain(workload: Workload, state: string): string {
  return [`${nameOf(workload)} ${state}`, causeOf(workload)].filter(Boolean).join(': ');
}
