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
