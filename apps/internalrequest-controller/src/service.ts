import { type Cluster, loadConnection } from '@keelson/kube';
import type { Events, Operator } from '@keelson/operator';
import type { Limits } from './decisions/admission.ts';
import { type ControllerMark, markOf } from './decisions/run-ownership.ts';
import { limitsOf, type Settings } from './flags.ts';
import { type Metrics, registerMetrics } from './metrics.ts';
import { RunQueue } from './run-queue.ts';
import { VanishedRuns } from './vanished-runs.ts';
import { type Caches, type LocalKinds, type RemoteKinds, type Views, viewsIn } from './views.ts';

/** What every pass shares. */
export interface Service {
  /** Where requests are made. */
  readonly remote: Cluster<RemoteKinds>;
  /** Where Tekton runs. */
  readonly local: Cluster<LocalKinds>;
  /** Records on the remote cluster. */
  readonly events: Events;
  readonly views: Views;
  /** For triggers. Operations read through the loaders. */
  readonly caches: Caches;
  /** The local namespace of the config and the runs. */
  readonly namespace: string;
  readonly mark: ControllerMark;
  /** Whether the requests of a remote namespace are ours. */
  readonly watches: Operator['watches'];
  readonly limits: Limits;
  /** The clusters that may start pipelines over the bus. */
  readonly callers: readonly string[];
  readonly queue: RunQueue;
  readonly vanishedRuns: VanishedRuns;
  readonly metrics: Metrics;
}

export function createService(operator: Operator, settings: Settings, namespace: string): Service {
  const path = settings.remoteClusterConfigFile;
  const local: Cluster<LocalKinds> = operator.cluster;
  const remote = operator.connect<RemoteKinds>('remote', {
    kubeconfig: path,
    requestsPerSecond: settings.remoteClusterQps || undefined,
  });
  const views = viewsIn(namespace);
  const caches = {
    requests: remote.cache(views.requests),
    runs: local.cache(views.runs),
    configs: local.cache(views.configs),
  };
  const { maxConcurrentRuns, maxConcurrentRunsPerNamespace } = settings;
  const caps = { overall: maxConcurrentRuns, perNamespace: maxConcurrentRunsPerNamespace };
  return {
    remote,
    local,
    events: operator.eventsOn(remote),
    views,
    caches,
    namespace,
    mark: markOf(settings.leaderElectionId, path && loadConnection({ path }).cluster.server),
    watches: operator.watches,
    limits: limitsOf(settings),
    callers: settings.acceptCallsFrom,
    queue: new RunQueue(caps, caches),
    vanishedRuns: new VanishedRuns(caches),
    metrics: registerMetrics(operator.registry, caches.requests),
  };
}
