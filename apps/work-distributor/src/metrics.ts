import type { WorkBundle } from '@keelson/apis/keelson';
import { isConditionTrue } from '@keelson/kube';
import { type GaugeSample, scrapedGauge } from '@keelson/operator';
import type { Registry } from 'prom-client';

const CONDITIONS = ['Ready', 'Reconciling', 'Stalled'];

export function registerMetrics(registry: Registry, bundles: { list(): WorkBundle[] }): void {
  const expose = (
    { name, help, label }: { name: string; help: string; label: string },
    valuesOf: (bundle: WorkBundle) => [string, number][],
  ): void => {
    // Prometheus sets `namespace` itself, to that of our pod.
    scrapedGauge(registry, name, help, ['bundle_namespace', 'bundle', label], () =>
      bundles.list().flatMap((bundle) => {
        const own = { bundle_namespace: bundle.metadata.namespace, bundle: bundle.metadata.name };
        return valuesOf(bundle).map(([key, value]): GaugeSample => [
          { ...own, [label]: key },
          value,
        ]);
      }),
    );
  };

  expose(
    {
      name: 'keelson_work_distributor_bundle_condition',
      help: "1 while a bundle's condition is True, and otherwise 0.",
      label: 'type',
    },
    ({ status }) =>
      CONDITIONS.map((type) => [type, Number(isConditionTrue(status?.conditions, type))]),
  );
  expose(
    {
      name: 'keelson_work_distributor_bundle_clusters',
      help: "A bundle's clusters, by state.",
      label: 'state',
    },
    ({ status }) => Object.entries(status?.counts ?? {}).filter(([state]) => state !== 'total'),
  );
}
