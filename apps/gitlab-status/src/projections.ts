import type {
  Container,
  ContainerState,
  ContainerStatus,
  DaemonSet,
  Deployment,
  Job,
  Pod,
  PodSpec,
  StatefulSet,
  WorkloadCondition,
} from '@keelson/api-workloads';
import type { NamespacedObject, Stored } from '@keelson/kube';
import { BYPASS_SCHEMA_CHECK, SKIP_POST_MIGRATIONS } from './decisions/migrations.ts';
import { identify } from './labels.ts';

type StoredWorkload = Stored<Deployment | StatefulSet | DaemonSet | Job>;

// What is cached of each object: the fields that are judged, and no environment that may be secret.

export function leanPod(pod: Stored<Pod>): Stored<Pod> {
  const { phase, podIP, conditions, initContainerStatuses, containerStatuses } = pod.status ?? {};
  return {
    apiVersion: pod.apiVersion,
    kind: pod.kind,
    metadata: leanMetadata(pod),
    spec: leanPodSpec(pod.spec),
    status: {
      phase,
      podIP,
      conditions: conditions
        ?.filter(({ type }) => type === 'Ready' || type === 'PodScheduled')
        .map(leanCondition),
      initContainerStatuses: initContainerStatuses?.map(leanContainerStatus),
      containerStatuses: containerStatuses?.map(leanContainerStatus),
    },
  };
}

export function leanWorkload(workload: StoredWorkload): StoredWorkload {
  const { template } = workload.spec;
  const metadata = { labels: template.metadata?.labels };
  const { owners, app } = identify(workload.metadata);
  const podSpec = app ? leanPodSpec(template.spec) : { containers: [] };
  const spec = { ...workload.spec, template: { metadata, spec: podSpec } };
  if (owners.length > 0)
    return { ...workload, metadata: leanMetadata(workload), spec } as StoredWorkload;
  // It belongs to no release, so only the cache itself will ever look at it.
  const { apiVersion, kind } = workload;
  const { namespace, name, uid, resourceVersion } = workload.metadata;
  return {
    apiVersion,
    kind,
    metadata: { namespace, name, uid, resourceVersion },
  } as StoredWorkload;
}

function leanMetadata({
  metadata,
}: Stored<NamespacedObject>): Stored<NamespacedObject>['metadata'] {
  const { annotations, finalizers, ...rest } = metadata;
  return rest;
}

function leanPodSpec({ initContainers, containers }: PodSpec): PodSpec {
  return {
    initContainers: initContainers?.map(leanContainer),
    containers: containers.map(leanContainer),
  };
}

function leanContainer(container: Container): Container {
  const { name, image, ports, readinessProbe, livenessProbe } = container;
  const env = container.env?.filter(
    (variable) => variable.name === BYPASS_SCHEMA_CHECK || variable.name === SKIP_POST_MIGRATIONS,
  );
  if (name !== 'webservice') return { name, image, env };
  const [readiness, liveness] = [readinessProbe, livenessProbe].map((probe) => {
    const { path, port, scheme } = probe?.httpGet ?? {};
    return port === undefined ? undefined : { httpGet: { path, port, scheme } };
  });
  return { name, image, env, ports, readinessProbe: readiness, livenessProbe: liveness };
}

function leanCondition({ type, status, reason, message }: WorkloadCondition): WorkloadCondition {
  return { type, status, reason, message };
}

function leanContainerStatus(status: ContainerStatus): ContainerStatus {
  const { name, ready, restartCount, state, lastState } = status;
  return { name, ready, restartCount, state: leanState(state), lastState: leanState(lastState) };
}

function leanState({ waiting, running, terminated }: ContainerState = {}): ContainerState {
  if (!terminated) return { waiting, running };
  return { terminated: { exitCode: terminated.exitCode, reason: terminated.reason } };
}
