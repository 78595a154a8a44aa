import type { WorkBundle } from '@keelson/api-keelson';
import { isConditionTrue } from '@keelson/kube';
import { objectGauges } from '@keelson/operator';
import type { Registry } from 'prom-client';

const CONDITIONS = ['Ready', 'Reconciling', 'Stalled'];

export function registerMetrics(registry: Registry, bundles: { list(): WorkBundle[] }): void {
  const gauge = objectGauges(registry, 'bundle', bundles);

  gauge(
    'keelson_work_distributor_bundle_condition',
    "1 while a bundle's condition is True, and otherwise 0.",
    ['type'],
    ({ status }) =>
      CONDITIONS.map((type) => [{ type }, Number(isConditionTrue(status?.conditions, type))]),
  );
  gauge(
    'keelson_work_distributor_bundle_clusters',
    "A bundle's clusters, by state.",
    ['state'],
    ({ status }) =>
      Object.entries(status?.counts ?? {})
        .filter(([state]) => state !== 'total')
        .map(([state, count]) => [{ state }, count]),
  );
}
