import type { Manifest } from '@keelson/api-ocm';
import { WorkBuilder } from '@keelson/manifestwork';
import { type Benchmark, counted, numbered, scaled } from '../benchmark.ts';
import { atMost } from '../figure.ts';
import { interleave, typical } from '../rounds.ts';

/** New objects each time, because the builder remembers the sizes of those that it has seen. */
function manifests(count: number): Manifest[] {
  const made = numbered('manifest', count).map((name, index) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { namespace: 'default', name },
    data: { content: 'x'.repeat(200 + ((index * 7919) % 3800)) },
  }));
  // As a parser gives them: V8 builds a repeated string only when it is first read.
  return JSON.parse(JSON.stringify(made)) as Manifest[];
}

function packingMs(count: number): number {
  const input = manifests(count);
  const start = performance.now();
  const { apply } = new WorkBuilder().build(input, (index) => ({
    namespace: 'cluster',
    name: `work-${index}`,
  }));
  const ms = performance.now() - start;
  const packed = apply.flatMap(({ spec }) => spec.workload?.manifests ?? []).length;
  if (packed !== count) throw new Error(`The builder packed ${packed} of ${count} manifests.`);
  return ms;
}

export const packing: Benchmark = async (settings) => {
  const few = scaled(1000, settings);
  // Lets the compiler warm up.
  packingMs(few * 10);
  // The mean of ten, so that both sides meet as many garbage collections.
  const small = (): Promise<number> =>
    Promise.resolve(Array.from({ length: 10 }, () => packingMs(few)).reduce((a, b) => a + b) / 10);
  const large = (): Promise<number> => Promise.resolve(packingMs(few * 10));
  const rounds = await interleave({ small, large }, settings);
  return [
    {
      work: `Packing ${counted(few * 10)} manifests`,
      measure: `time ÷ that for ${counted(few)}`,
      target: atMost(12),
      samples: rounds.map((round) => round.large / round.small),
      detail: `${typical(rounds, (r) => r.large)} ms; ${typical(rounds, (r) => r.small)} ms for ${counted(few)}`,
    },
  ];
};
