import type { WorkBundle } from '@keelson/apis/keelson';
import { isConditionTrue } from '@keelson/kube';
import { Gauge, type Registry } from 'prom-client';

const CONDITIONS = ['Ready', 'Reconciling', 'Stalled'];

/** Read from the bundles at each scrape, so a deleted bundle leaves no series behind. */
export function exposeBundles(registry: Registry, bundles: { list(): WorkBundle[] }): void {
  const expose = (
    { name, help, label }: { name: string; help: string; label: string },
    valuesOf: (bundle: WorkBundle) => [string, number][],
  ): void => {
    new Gauge({
      name,
      help,
      // Prometheus sets `namespace` itself, to that of our pod.
      labelNames: ['bundle_namespace', 'bundle', label],
      registers: [registry],
      collect() {
        this.reset();
        for (const bundle of bundles.list()) {
          const { namespace, name } = bundle.metadata;
          for (const [key, value] of valuesOf(bundle)) this.labels(namespace, name, key).set(value);
        }
      },
    });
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
