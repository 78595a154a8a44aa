import type { NamespacedObject } from '@keelson/kube';
import { Gauge, type Registry } from 'prom-client';

export type GaugeSample = readonly [
  labels: Readonly<Record<string, string | number>>,
  value: number,
];

/** A gauge that is worked out at each scrape, so that no series outlives what it is about. */
export function scrapedGauge(
  registry: Registry,
  name: string,
  help: string,
  labelNames: readonly string[],
  read: () => Iterable<GaugeSample>,
): void {
  new Gauge({
    name,
    help,
    labelNames,
    registers: [registry],
    collect() {
      this.reset();
      for (const [labels, value] of read()) this.set(labels, value);
    },
  });
}

export type ObjectGauge<T> = (
  name: string,
  help: string,
  labelNames: readonly string[],
  read: (object: T) => readonly GaugeSample[],
) => void;

/**
 * Declares scraped gauges with series for each object, labelled `<subject>_namespace` and
 * `<subject>`. Prometheus sets `namespace` itself, to that of our pod.
 */
export function objectGauges<T extends NamespacedObject>(
  registry: Registry,
  subject: string,
  objects: { list(): readonly T[] },
): ObjectGauge<T> {
  const namespaceLabel = `${subject}_namespace`;
  return (name, help, labelNames, read) =>
    scrapedGauge(registry, name, help, [namespaceLabel, subject, ...labelNames], () =>
      objects.list().flatMap((object) => {
        const { metadata } = object;
        const own = { [namespaceLabel]: metadata.namespace, [subject]: metadata.name };
        return read(object).map(([labels, value]): GaugeSample => [{ ...own, ...labels }, value]);
      }),
    );
}
