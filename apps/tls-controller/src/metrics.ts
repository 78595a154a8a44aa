import { type GaugeSample, scrapedGauge } from '@keelson/operator';
import { Counter, type Registry } from 'prom-client';
import { describePolicy } from './announce.ts';
import type { Service } from './service.ts';
import { policies } from './views.ts';

/** All are worked out when they are scraped. The `kuadrant_` ones keep Kuadrant's dashboards working. */
export function registerMetrics(registry: Registry, { cluster, watched }: Service): void {
  const gauge = scrapedGauge.bind(undefined, registry);
  const cache = cluster.cache(policies);
  const kind = 'TLSPolicy';
  const notEnforced = (): GaugeSample[] =>
    cache.list().flatMap((policy): GaugeSample[] => {
      const { health, reason = 'Reconciling' } = describePolicy(policy) ?? {};
      const { namespace, name } = policy.metadata;
      return health === 'Ready' ? [] : [[{ policy_namespace: namespace, policy: name, reason }, 1]];
    });

  gauge('kuadrant_policies_total', 'Policies, by kind.', ['kind'], () => [[{ kind }, cache.size]]);
  gauge(
    'kuadrant_policies_enforced',
    'Policies, by whether they are enforced.',
    ['kind', 'status'],
    () => {
      const count = notEnforced().length;
      return [
        [{ kind, status: 'true' }, cache.size - count],
        [{ kind, status: 'false' }, count],
      ];
    },
  );
  gauge('kuadrant_dependency_detected', '1 if the dependency is installed.', ['dependency'], () => [
    [{ dependency: 'cert-manager' }, Number(!watched.missing.includes('Cert Manager'))],
  ]);
  gauge(
    'kuadrant_controller_registered',
    '1 if the controller has all it needs.',
    ['controller'],
    () => [[{ controller: 'tls_policies' }, Number(watched.missing.length === 0)]],
  );
  gauge(
    'keelson_tls_controller_policy_not_enforced',
    '1 for each TLSPolicy that is not enforced.',
    ['policy_namespace', 'policy', 'reason'],
    notEnforced,
  );
  new Counter({
    name: 'keelson_tls_controller_nodes_visited_total',
    help: 'Nodes of the graph that queries have looked at.',
    registers: [registry],
    collect() {
      this.reset();
      this.inc(watched.graph.visits);
    },
  });
}
