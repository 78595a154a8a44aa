import { POD_REASONS, type PodReason } from '@keelson/api-gitlab';
import type { ContainerStatus, Pod } from '@keelson/api-workloads';
import { findCondition, isConditionTrue } from '@keelson/kube';
import { quotable } from '../messages.ts';

export interface PodFault {
  readonly reason: PodReason;
  readonly message: string;
  /** Its image, configuration or scheduling is wrong, which no other component can explain. */
  readonly intrinsic?: boolean;
  /** It has not started, or waits for the schema and the backends. */
  readonly merelyWaiting?: boolean;
}

/** The init container in which a Rails pod waits for the database, Redis and the schema. */
export const DEPENDENCIES_CONTAINER = 'dependencies';

export function isReady(pod: Pod): boolean {
  return isConditionTrue(pod.status?.conditions, 'Ready');
}

export function isServing(pod: Pod): boolean {
  return isReady(pod) && !pod.metadata.deletionTimestamp;
}

/** The most telling fault among pods that should serve and do not. */
export function worstFault(pods: readonly Pod[]): PodFault | undefined {
  const rank = (fault: PodFault): number => POD_REASONS.indexOf(fault.reason);
  return pods
    .filter((pod) => !isReady(pod) && !pod.metadata.deletionTimestamp)
    .flatMap(faultsOf)
    .sort((a, b) => rank(a) - rank(b))[0];
}

/** The earliest start among the containers of serving pods. */
export function earliestStart(pods: readonly Pod[]): string | undefined {
  return pods
    .filter(isServing)
    .flatMap((pod) => pod.status?.containerStatuses ?? [])
    .flatMap((container) => container.state?.running?.startedAt ?? [])
    .sort()[0];
}

function faultsOf(pod: Pod): PodFault[] {
  const { conditions, initContainerStatuses = [], containerStatuses = [] } = pod.status ?? {};
  const { name } = pod.metadata;
  const scheduled = findCondition(conditions, 'PodScheduled');
  if (scheduled?.status === 'False' && scheduled.reason === 'Unschedulable') {
    const message = `pod ${name} cannot be scheduled: ${quotable(scheduled.message)}`;
    return [{ reason: 'Unschedulable', message, intrinsic: true }];
  }
  const faults = [...initContainerStatuses, ...containerStatuses]
    .filter(({ ready, state }) => !ready && state?.terminated?.exitCode !== 0)
    .map((container) => containerFault(pod, container));
  return [
    ...faults,
    { reason: 'Starting', message: `pod ${name} is not ready`, merelyWaiting: true },
  ];
}

// The kubelet's own messages for pulls and crashes hold back-off times, and would churn the status.
function containerFault(pod: Pod, container: ContainerStatus): PodFault {
  const { name, state, lastState, restartCount } = container;
  const where = `container ${name} of pod ${pod.metadata.name}`;
  const { initContainers = [], containers } = pod.spec;
  const image = [...initContainers, ...containers].find((each) => each.name === name)?.image ?? '';
  const reason = state?.waiting?.reason ?? '';
  switch (reason) {
    case 'InvalidImageName':
      return { reason, message: `${where} has the invalid image ${image}`, intrinsic: true };
    case 'ErrImagePull':
    case 'ImagePullBackOff':
      return {
        reason: 'ImagePullBackOff',
        message: `${where} cannot pull ${image}`,
        intrinsic: true,
      };
    case 'CreateContainerConfigError':
    case 'CreateContainerError': {
      const message = `${where} cannot be created: ${quotable(state?.waiting?.message)}`;
      return { reason, message, intrinsic: true };
    }
  }
  const exit = state?.terminated ?? lastState?.terminated;
  if (exit?.reason === 'OOMKilled') {
    return { reason: 'OOMKilled', message: `${where} was killed for exceeding its memory` };
  }
  const waitsForSchema = name === DEPENDENCIES_CONTAINER;
  // Between two crashes a container is briefly running, and must not look cured.
  const keepsFailing = restartCount > 1 && !!exit && exit.exitCode !== 0;
  if (reason === 'CrashLoopBackOff' || keepsFailing) {
    const message = `${where} keeps crashing; see its log with kubectl logs --previous`;
    return { reason: 'CrashLoopBackOff', message, merelyWaiting: waitsForSchema };
  }
  const doing =
    waitsForSchema && state?.running
      ? 'waits for the database, Redis or the schema'
      : 'is not ready';
  return { reason: 'Starting', message: `${where} ${doing}`, merelyWaiting: true };
}
