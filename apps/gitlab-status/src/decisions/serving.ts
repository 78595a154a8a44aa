import type { WaitingReason } from '@keelson/api-gitlab';
import { findCondition } from '@keelson/kube';
import { quotable, summarize } from '../messages.ts';
import {
  type Installation,
  type InstalledComponent,
  nameOf,
  type Workload,
  workloadsOf,
} from './installation.ts';
import { isServing, type PodFault, worstFault } from './pods.ts';

export interface Fault extends Omit<PodFault, 'reason'> {
  readonly reason: WaitingReason;
}

/** What a workload's controller says, in the words of a Deployment. */
export function countsOf({
  object,
}: Workload): Record<'desired' | 'total' | 'ready' | 'available' | 'updated', number> {
  if (object.kind === 'DaemonSet') {
    const { status = {} } = object;
    return {
      desired: status.desiredNumberScheduled ?? 0,
      total: status.currentNumberScheduled ?? 0,
      ready: status.numberReady ?? 0,
      available: status.numberAvailable ?? 0,
      updated: status.updatedNumberScheduled ?? 0,
    };
  }
  const {
    replicas = 0,
    readyReplicas = 0,
    availableReplicas = 0,
    updatedReplicas = 0,
  } = object.status ?? {};
  return {
    desired: object.spec.replicas ?? 1,
    total: replicas,
    ready: readyReplicas,
    available: object.kind === 'Deployment' ? availableReplicas : readyReplicas,
    updated: updatedReplicas,
  };
}

export function desiredReplicas(workload: Workload): number {
  return countsOf(workload).desired;
}

/** The pods tell of a failure before their controller does, and the controller of `minReadySeconds`. */
export function servingReplicas(workload: Workload): number {
  const { available } = countsOf(workload);
  return workload.podsAreWatched
    ? Math.min(available, workload.pods.filter(isServing).length)
    : available;
}

export function isShort(workload: Workload): boolean {
  return servingReplicas(workload) < desiredReplicas(workload);
}

/** Why a component's own workloads do not serve. Nothing if they do, or if it may be absent and is. */
export function ownFault(
  installation: Installation,
  component: InstalledComponent,
): Fault | undefined {
  const { name, workloads, kind = 'workload', apps, need, removed } = component;
  if (removed) {
    const message = `${name} was in release ${installation.release}, and its workloads are gone; if that is on purpose, add it to spec.components.ignored`;
    return { reason: 'Removed', message, intrinsic: true };
  }
  if (workloads.length === 0) {
    const message = `release ${installation.release} has no ${kind} of the app ${apps.join(' or ')}`;
    return need === 'Always' ? { reason: 'NotFound', message, intrinsic: true } : undefined;
  }
  // A Deployment at zero is a pool that was turned off. A StatefulSet at zero is data out of reach.
  const active = workloads.filter(
    (each) => each.object.kind === 'StatefulSet' || desiredReplicas(each) > 0,
  );
  const faults = (active.length > 0 ? active : workloads)
    .filter((workload) => servingReplicas(workload) < quorum(installation, component, workload))
    .map(shortfall);
  const worst = faults.find(({ reason }) => reason !== 'Starting') ?? faults[0];
  if (!worst) return undefined;
  return { ...worst, message: summarize([worst, ...faults.filter((fault) => fault !== worst)]) };
}

/** Why a workload has fewer serving pods than it wants. */
export function shortfall(workload: Workload): Fault {
  const desired = desiredReplicas(workload);
  if (desired === 0) {
    const message = `${nameOf(workload)} is scaled to zero`;
    return { reason: 'ScaledToZero', message, intrinsic: true };
  }
  const count = `${nameOf(workload)} has ${servingReplicas(workload)} of ${desired} pods serving`;
  const cause = replicaFailure(workload) ?? worstFault(workload.pods);
  if (!cause) return { reason: 'Starting', message: count, merelyWaiting: true };
  return { ...cause, message: `${count}: ${cause.message}` };
}

/** The API server refuses a Deployment's pods: a quota or an admission policy. */
export function replicaFailure({ object }: Workload): Fault | undefined {
  if (object.kind !== 'Deployment' || hasUnseenSpec(object)) return undefined;
  const failure = findCondition(object.status?.conditions, 'ReplicaFailure');
  if (failure?.status !== 'True') return undefined;
  const message = `its pods are refused: ${quotable(failure.message)}`;
  return { reason: 'ReplicaFailure', message, intrinsic: true };
}

/** Its controller has not seen the latest spec, so its conditions are about an older one. */
export function hasUnseenSpec({ metadata, status }: Workload['object']): boolean {
  return (status?.observedGeneration ?? 0) < (metadata.generation ?? 0);
}

function quorum(
  installation: Installation,
  component: InstalledComponent,
  workload: Workload,
): number {
  if (component.name !== 'Gitaly') return 1;
  const desired = desiredReplicas(workload);
  const replicated =
    workloadsOf(installation, 'GitalyRouter').length > 0 &&
    workload.object.metadata.labels?.['storage'] !== undefined;
  // Without Praefect, each pod is a shard with repositories of its own.
  return replicated ? Math.floor(desired / 2) + 1 : Math.max(desired, 1);
}
