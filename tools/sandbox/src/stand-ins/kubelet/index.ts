import { Pod } from '@keelson/api-workloads';
import { type Kind, matchesSelector, timestamp } from '@keelson/kube';
import type { SandboxCluster } from '@keelson/testing';
import { startCloud } from './cloud.ts';
import { POD_STATES, type PodState, podStatus } from './pod-status.ts';

export type { PodState };

/** Steers one pod, or from a pod template all of a workload's. It wins over `steer`. */
export const POD_STATE_ANNOTATION = 'sandbox.keelson.dev/pod-state';

const Node: Kind = { apiVersion: 'v1', kind: 'Node', plural: 'nodes', namespaced: false };
const INIT_POLL_MS = 100;

/** Every field that is set must match. */
export interface PodMatch {
  namespace?: string;
  name?: string;
  labels?: Record<string, string>;
  /** Part of a container's image, such as its tag. */
  image?: string;
}

/** Plays what runs inside some of the pods. */
export interface PodApplication {
  /** Whether the pod's init containers would finish now. */
  isInitialized(pod: Pod): boolean;
  /** Where it listens for this pod. No other pod gets an IP, so none points at a stranger. */
  addressOf(pod: Pod): Promise<string | undefined>;
}

export interface Kubelet {
  /** Puts matching pods, present and future, in a state. The latest call wins. Returns the undo. */
  steer(match: PodMatch, state: PodState): () => void;
}

/**
 * A stand-in for the kubelet and the scheduler: it writes the status of every pod and runs nothing.
 * The real workload controllers do the rest. Pods are never bound, so they are deleted at once.
 */
export async function startKubelet(
  cluster: SandboxCluster,
  { application }: { application?: PodApplication } = {},
): Promise<Kubelet> {
  const rules = new Set<{ match: PodMatch; state: PodState }>();
  const reported = new Map<string | undefined, PodState>();

  function stateOf(pod: Pod): PodState {
    const annotated = pod.metadata.annotations?.[POD_STATE_ANNOTATION];
    if (annotated !== undefined) return parseState(annotated);
    const steered = [...rules].findLast(({ match }) => matches(match, pod))?.state ?? 'Healthy';
    const blocked = pod.status?.phase === 'Pending' && application?.isInitialized(pod) === false;
    return steered === 'Healthy' && blocked ? 'Initializing' : steered;
  }

  await Promise.all([registerNode(cluster), startCloud(cluster)]);
  const loop = await cluster.react(
    'kubelet',
    Pod,
    async (pod) => {
      const { phase } = pod.status ?? {};
      if (phase === 'Succeeded' || phase === 'Failed' || pod.metadata.deletionTimestamp) return;
      const state = stateOf(pod);
      if (reported.get(pod.metadata.uid) !== state) {
        const podIP = await application?.addressOf(pod);
        await cluster.patchStatus(Pod, pod.metadata, {
          ...podStatus(pod, state, timestamp()),
          podIP,
        });
        reported.set(pod.metadata.uid, state);
      }
      return state === 'Initializing' ? INIT_POLL_MS : undefined;
    },
    { onDelete: (pod) => void reported.delete(pod.metadata.uid) },
  );

  return {
    steer(match, state) {
      const rule = { match, state };
      rules.add(rule);
      loop.wake();
      return () => {
        rules.delete(rule);
        loop.wake();
      };
    },
  };
}

/** A DaemonSet has pods only where there is a node, and a new node is tainted as not ready. */
async function registerNode(cluster: SandboxCluster): Promise<void> {
  const metadata = { name: 'stand-in', labels: { 'kubernetes.io/os': 'linux' } };
  await cluster.apply({ apiVersion: 'v1', kind: 'Node', metadata });
  await cluster.patch(Node, metadata, { spec: { taints: null } });
}

function matches({ namespace, name, labels, image }: PodMatch, pod: Pod): boolean {
  return (
    (namespace === undefined || namespace === pod.metadata.namespace) &&
    (name === undefined || name === pod.metadata.name) &&
    (image === undefined || pod.spec.containers.some((each) => each.image?.includes(image))) &&
    matchesSelector({ matchLabels: labels }, pod.metadata.labels)
  );
}

function parseState(text: string): PodState {
  const state = POD_STATES.find((known) => known === text);
  if (state) return state;
  throw new Error(`${POD_STATE_ANNOTATION} is "${text}": use one of ${POD_STATES.join(', ')}`);
}
