import { expect, it } from 'vitest';
import { loadRelease } from './release.ts';
import { sourceDigest } from './sources.ts';

const manifest = 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: é }\n';
const base64 = (text) => Buffer.from(text).toString('base64');
const metadata = { name: 'shop', labels: { 'keelson.dev/source': 'true' } };
const configMap = (data, binaryData = {}) => ({ kind: 'ConfigMap', metadata, data, binaryData });
/** From `sha256sum * | sha256sum`, on the same two files. */
const sha256 = '05f854d087d11941defa16e19286b75ebf49c601b281b23d0e6a6576f81f3def';

it.each([
  configMap({ 'b.yaml': manifest, 'A.yaml': '# none\n' }),
  configMap({ 'b.yaml': manifest }, { 'A.yaml': base64('# none\n') }),
  { kind: 'Secret', metadata, data: { 'A.yaml': base64('# none\n'), 'b.yaml': base64(manifest) } },
])('digests a $kind by its keys and bytes, however they are stored', (source) => {
  expect(sourceDigest(source)).toBe(sha256);
});

const load = (source, pin) =>
  loadRelease(
    { defaultNamespace: 'shop', manifestsFrom: [{ configMapRef: { name: 'shop' }, sha256: pin }] },
    () => source,
  );
const plain = manifest.replace('é', 'app');

it('gives a pinned source the revision that it has without the pin', async () => {
  const source = configMap({ 'b.yaml': plain });
  expect((await load(source, sourceDigest(source))).revision).toBe((await load(source)).revision);
});

it.each([
  ['an edited key', { 'b.yaml': plain.replace('app', 'other') }],
  ['an added key', { 'b.yaml': plain, 'c.yaml': plain.replace('app', 'other') }],
  ['a renamed key', { 'c.yaml': plain }],
])('refuses a pinned source with %s', async (_, data) => {
  const pin = sourceDigest(configMap({ 'b.yaml': plain }));
  await expect(load(configMap(data), pin)).rejects.toMatchObject({
    reason: 'SourceMismatch',
    message: expect.stringContaining('ConfigMap shop'),
  });
});
