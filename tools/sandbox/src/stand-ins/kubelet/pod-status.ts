import type { Container, ContainerStatus, Pod, PodStatus } from '@keelson/api-workloads';

export const POD_STATES = [
  /** The default: the pod becomes Ready, or succeeds if it belongs to a Job. */
  'Healthy',
  /** Running but not Ready. A Job's pod keeps running. */
  'Unready',
  /** Fails for good: a Job reaches its backoff limit, and any other pod is evicted. */
  'Failed',
  'CrashLoopBackOff',
  'OOMKilled',
  /** Stays in its last init container. */
  'Initializing',
  'ContainerCreating',
  'ErrImagePull',
  'ImagePullBackOff',
  'InvalidImageName',
  'CreateContainerConfigError',
  'CreateContainerError',
  'Unschedulable',
] as const;

export type PodState = (typeof POD_STATES)[number];

type Progress = Omit<ContainerStatus, 'name'>;

/** More restarts than any backoff limit that people set. */
const HOPELESS_RESTARTS = 100;

const waiting = (reason: string, message?: string): Progress => ({
  ready: false,
  restartCount: 0,
  state: { waiting: { reason, message } },
});

const exited = (exitCode: number, ready = false): Progress => ({
  ready,
  restartCount: 0,
  state: { terminated: { exitCode, reason: exitCode === 0 ? 'Completed' : 'Error' } },
});

const crashing = (reason: string, restartCount: number): Progress => ({
  ...waiting('CrashLoopBackOff', 'back-off 10s restarting failed container'),
  restartCount,
  lastState: { terminated: { exitCode: reason === 'OOMKilled' ? 137 : 1, reason } },
});

/** The status that a kubelet reports for a pod in this state. A fault is in the first container. */
export function podStatus(pod: Pod, state: PodState, now: string): PodStatus {
  if (state === 'Unschedulable') {
    const message = '0/1 nodes are available: 1 Insufficient memory.';
    return {
      phase: 'Pending',
      conditions: [{ type: 'PodScheduled', status: 'False', reason: state, message }],
    };
  }
  const { initContainers = [], containers } = pod.spec;
  const running = (ready: boolean): Progress => ({
    ready,
    restartCount: 0,
    state: { running: { startedAt: now } },
  });
  const [phase, first, rest = first] = progressOf(pod, state, running);
  const initializing = state === 'Initializing';
  const containerStatuses = containers.map((c, i) => statusOf(c, i === 0 ? first : rest));
  const ready = containerStatuses.every((container) => container.ready) ? 'True' : 'False';
  return {
    phase,
    conditions: [
      { type: 'PodScheduled', status: 'True' },
      { type: 'Initialized', status: initializing ? 'False' : 'True' },
      { type: 'ContainersReady', status: ready },
      { type: 'Ready', status: ready, lastTransitionTime: now },
    ],
    initContainerStatuses: initContainers.map((container) =>
      statusOf(
        container,
        initializing && container === initContainers.at(-1) ? running(false) : exited(0, true),
      ),
    ),
    containerStatuses,
  };
}

function progressOf(
  { spec }: Pod,
  state: Exclude<PodState, 'Unschedulable'>,
  running: (ready: boolean) => Progress,
): [PodStatus['phase'], first: Progress, rest?: Progress] {
  const { restartPolicy = 'Always' } = spec;
  switch (state) {
    case 'Healthy':
      return restartPolicy === 'Always' ? ['Running', running(true)] : ['Succeeded', exited(0)];
    case 'Unready':
      return ['Running', running(false)];
    case 'Failed':
      return restartPolicy === 'OnFailure'
        ? ['Running', crashing('Error', HOPELESS_RESTARTS)]
        : ['Failed', exited(1)];
    case 'CrashLoopBackOff':
      return ['Running', crashing('Error', 2), running(true)];
    case 'OOMKilled':
      return ['Running', crashing(state, 2), running(true)];
    case 'Initializing':
      return ['Pending', waiting('PodInitializing')];
    case 'ContainerCreating':
      return ['Pending', waiting(state)];
    default:
      return ['Pending', waiting(state, `the kubelet stand-in was told to report ${state}`)];
  }
}

function statusOf(
  { name, image = '' }: Container,
  progress: Progress,
): ContainerStatus & { image: string; imageID: string } {
  return { name, image, imageID: '', ...progress };
}
