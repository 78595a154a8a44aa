import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { loadFromFiles } from './load.ts';

const bundle = (name, spec = {}) => ({
  apiVersion: 'keelson.dev/v1alpha1',
  kind: 'WorkBundle',
  metadata: { namespace: 'platform', name },
  spec: {
    targets: { clusterSelector: {} },
    manifestsFrom: [{ configMapRef: { name: 'source' } }],
    ...spec,
  },
});
const source = {
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'source', labels: { 'keelson.dev/source': 'true' } },
  data: { 'a.yaml': 'apiVersion: v1\nkind: Namespace\nmetadata: { name: shop }' },
};

/** Writes each object to a file of its own, in one folder. */
function filesOf(...objects) {
  const folder = mkdtempSync(join(tmpdir(), 'keelson-plan-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const files = objects.map((_, index) => join(folder, `${index}.json`));
  files.forEach((file, index) => writeFileSync(file, JSON.stringify(objects[index])));
  return { folder, files };
}

const namesIn = async (...args) =>
  (await loadFromFiles(...args)).map(({ bundle }) => bundle.metadata.name);

it('loads every bundle in several files or a folder, with a source from any of them', async () => {
  const { folder, files } = filesOf(bundle('a'), source, bundle('b'));
  expect(await namesIn(files, {})).toEqual(['a', 'b']);
  expect(await namesIn([folder], {})).toEqual(['a', 'b']);
  expect(await namesIn(files, { name: 'b' })).toEqual(['b']);
});

it.each([
  [[bundle('a'), bundle('a')], /platform\/a is in .*0.json and again in .*1.json/],
  [[], /has no WorkBundle/],
  [
    [bundle('a', { rolloutStrategie: {} })],
    /spec.rolloutStrategie is not a field: use one of .*rolloutStrategy/,
  ],
  [
    [bundle('a', { readinessGates: [{ kind: 'GitLab', namspace: 'a' }] })],
    /spec.readinessGates\[0\].namspace is not/,
  ],
  [[bundle('a', { substitute: { A: { fromlabel: 'a' } } })], /spec.substitute.A.fromlabel is not/],
  [[bundle('a', { constructor: {} })], /spec.constructor is not/],
  [[bundle('a', { rolloutStrategy: { progressive: {} } })], /progressive needs type: Progressive/],
])('refuses %j', async (objects, complaint) => {
  await expect(loadFromFiles(filesOf(...objects, source).files, {})).rejects.toThrow(complaint);
});
