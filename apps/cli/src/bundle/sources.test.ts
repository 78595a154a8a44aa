import { createHash } from 'node:crypto';
import { summarizeManifest } from '@keelson/manifestwork';
import { loadRelease } from '@keelson/rollout';
import { expect, it } from 'vitest';
import { refTo, sourcesFor } from './sources.ts';

const bundle = { namespace: 'platform', name: 'shop' };
const object = (name: string, value: string, kind = 'ConfigMap') => ({
  apiVersion: 'v1',
  kind,
  metadata: { name, namespace: 'shop' },
  data: { value },
});
const noise = (bytes: number) => createHash('shake256', { outputLength: bytes }).digest('base64');
const keysOf = (source: { data?: object; binaryData?: object }) =>
  Object.keys({ ...source.data, ...source.binaryData }).join();

const manifests = [
  ...Array.from({ length: 12 }, (_, index) => object(`escaped-${index}`, '<é\n'.repeat(5000))),
  object('large', 'text '.repeat(80_000)),
  object('password', 'aHVudGVyMg==', 'Secret'),
];

it.each([false, true])(
  'gives sources that fit kubectl apply and read back as the input (gzip: %s)',
  async (gzip) => {
    const sources = sourcesFor(manifests, bundle, gzip);
    for (const source of sources)
      expect(summarizeManifest({ ...source }).size).toBeLessThan(256 * 1024);
    const read = await loadRelease({ manifestsFrom: sources.map(refTo) }, (_, name) =>
      sources.find(({ metadata }) => metadata.name === name),
    );
    expect(read.revision).toBe((await loadRelease({ manifests }, () => undefined)).revision);
    expect(sourcesFor(manifests.toReversed(), bundle, gzip)).toEqual(sources);
  },
);

it('gzips only what would not fit, and keeps Secrets out of ConfigMaps', () => {
  const sources = sourcesFor(manifests, bundle, false);
  expect(sources.map(keysOf).filter((key) => key.endsWith('.gz'))).toHaveLength(1);
  expect(sources.filter(({ kind }) => kind === 'Secret')).toHaveLength(1);
  expect(JSON.stringify(sources.filter(({ kind }) => kind === 'ConfigMap'))).not.toContain(
    'password',
  );
});

it('names a source by its content, whatever the length of the name of its bundle', () => {
  const long = { ...bundle, name: 'a'.repeat(253) };
  const [one, other] = ['1', '2'].map((value) => sourcesFor([object('a', value)], long, false)[0]!);
  expect(one!.immutable).toBe(true);
  expect(one!.metadata.name).not.toBe(other!.metadata.name);
  expect(one!.metadata.labels!['keelson.dev/source-of']).toHaveLength(63);
});

it('refuses an object that no ConfigMap can hold', () => {
  expect(() => sourcesFor([object('noise', noise(1_100_000))], bundle, false)).toThrow(
    'ConfigMap shop/noise does not fit',
  );
});

it('refuses what is within the limit as JSON, but past it as YAML', () => {
  const nested = Array.from({ length: 90 }).reduce((inner) => ({ a: inner }), Array(2000).fill(1));
  const deep = Array.from({ length: 100 }, (_, index) => ({ ...object(`m${index}`, ''), nested }));
  expect(() => sourcesFor(deep, bundle, false)).toThrow('more than 32 MiB as YAML');
});
