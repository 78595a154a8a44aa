import type { Bus, Follower } from '@keelson/bus';
import type { Cluster } from '@keelson/kube';
import type { Events, Operator } from '@keelson/operator';
import { registerMetrics } from './metrics.ts';
import { Prober } from './probe/prober.ts';
import { gitlabs } from './views.ts';

/** What every pass shares. */
export interface Service {
  readonly cluster: Cluster;
  readonly events: Events;
  readonly prober: Prober;
  readonly policies: Follower;
  readonly watches: Operator['watches'];
}

export function createService(operator: Operator, bus: Bus): Service {
  const { cluster, events, registry, watches } = operator;
  const metrics = registerMetrics(registry, cluster.cache(gitlabs));
  const prober = new Prober(metrics.countProbe);
  return { cluster, events, prober, policies: bus.follow('TLSPolicy'), watches };
}
