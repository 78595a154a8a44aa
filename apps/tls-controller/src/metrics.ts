import type { TLSPolicy } from '@keelson/api-kuadrant';
import type { Cache, Stored } from '@keelson/kube';
import { objectGauges, scrapedGauge } from '@keelson/operator';
import { Counter, type Registry } from 'prom-client';
import { describePolicy } from './announce.ts';
import type { Facts } from './decisions/acceptance.ts';

/** All are worked out when they are scraped. The `kuadrant_` ones keep Kuadrant's dashboards working. */
export function registerMetrics(
  registry: Registry,
  policies: Cache<Stored<TLSPolicy>>,
  watched: Facts,
): void {
  const gauge = scrapedGauge.bind(undefined, registry);
  const policyGauge = objectGauges(registry, 'policy', policies);
  const kind = 'TLSPolicy';

  gauge('kuadrant_policies_total', 'Policies, by kind.', ['kind'], () => [
    [{ kind }, policies.size],
  ]);
  gauge(
    'kuadrant_policies_enforced',
    'Policies, by whether they are enforced.',
    ['kind', 'status'],
    () => {
      const count = policies
        .list()
        .filter((each) => describePolicy(each)?.health === 'Ready').length;
      return [
        [{ kind, status: 'true' }, count],
        [{ kind, status: 'false' }, policies.size - count],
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
  policyGauge(
    'keelson_tls_controller_policy_not_enforced',
    '1 for each TLSPolicy that is not enforced.',
    ['reason'],
    (policy) => {
      const { health, reason = 'Reconciling' } = describePolicy(policy) ?? {};
      return health === 'Ready' ? [] : [[{ reason }, 1]];
    },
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
