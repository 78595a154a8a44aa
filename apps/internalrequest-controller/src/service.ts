import { type Cluster, loadConnection } from '@keelson/kube';
import type { Operator } from '@keelson/operator';
import type { Limits } from './decisions/admission.ts';
import { type ControllerMark, markOf } from './decisions/run-ownership.ts';
import { type Flags, limitsOf } from './flags.ts';
import { RequestMetrics } from './metrics.ts';
import { RunQueue } from './run-queue.ts';
import { VanishedRuns } from './vanished-runs.ts';
import { type Caches, type LocalKinds, type RemoteKinds, type Views, viewsIn } from './views.ts';

/** What every pass shares. */
export interface Service {
  /** Where requests are made. */
  readonly remote: Cluster<RemoteKinds>;
  /** Where Tekton runs. */
  readonly local: Cluster<LocalKinds>;
  readonly views: Views;
  /** For triggers. Operations read through the loaders. */
  readonly caches: Caches;
  /** The local namespace of the config and the runs. */
  readonly namespace: string;
  readonly mark: ControllerMark;
  /** Whether the requests of a remote namespace are ours. */
  readonly serves: (namespace: string) => boolean;
  readonly limits: Limits;
  readonly queue: RunQueue;
  readonly vanishedRuns: VanishedRuns;
  readonly metrics: RequestMetrics;
}

export function createService(operator: Operator, flags: Flags, namespace: string): Service {
  const path = flags.remoteClusterConfigFile;
  const local: Cluster<LocalKinds> = operator.cluster;
  const remote = operator.connect<RemoteKinds>('remote', {
    kubeconfig: path,
    requestsPerSecond: flags.remoteClusterQps || undefined,
  });
  const views = viewsIn(namespace);
  const caches = {
    requests: remote.cache(views.requests),
    runs: local.cache(views.runs),
    configs: local.cache(views.configs),
  };
  const { watchNamespace, maxConcurrentRuns, maxConcurrentRunsPerNamespace } = flags;
  const caps = { overall: maxConcurrentRuns, perNamespace: maxConcurrentRunsPerNamespace };
  return {
    remote,
    local,
    views,
    caches,
    namespace,
    mark: markOf(flags.leaderElectionId, path && loadConnection({ path }).cluster.server),
    serves: (name) => watchNamespace.length === 0 || watchNamespace.includes(name),
    limits: limitsOf(flags),
    queue: new RunQueue(caps, caches),
    vanishedRuns: new VanishedRuns(caches),
    metrics: new RequestMetrics(operator.registry, caches.requests),
  };
}
