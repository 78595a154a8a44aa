import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ManifestReader } from './index.ts';
import { toYaml } from './to-yaml.ts';
import { FILES, VALUES, widget, withSpec } from './cases.fixture.ts';

const locate = (content: string | Buffer, name = 'app.yaml') =>
  new ManifestReader().readFile({ name, content });
const read = async (content: string | Buffer, name?: string) =>
  (await locate(content, name)).map(({ manifest }) => manifest);
const MIB = 1024 * 1024;

describe('meaning', () => {
  it.each(VALUES)('reads %j', async (yaml, spec) => {
    expect(await read(withSpec(yaml))).toEqual([widget('a', { spec })]);
  });

  it.each(FILES)('reads %s', async (_, content) => {
    expect(await read(content)).toEqual([widget('a'), widget('b')]);
  });

  it('reads files that were joined with their byte order marks', async () => {
    const content = ['a', 'b'].map((name) => `\ufeff---\n${toYaml(widget(name))}`).join('');
    expect(await read(content)).toEqual([widget('a'), widget('b')]);
  });

  it.each(['\r\n', '\r'])(
    'reads a long file with the line end %j, wherever its lines fall',
    async (end) => {
      const lines = 'é\n'.repeat(300_000);
      const content = withSpec(`|\n${lines.replaceAll('é', ' é')}`).replaceAll('\n', end);
      const [long, other] = await read(`${content}---${end}${toYaml(widget('b'))}`);
      expect([long!.spec === lines, other]).toEqual([true, widget('b')]);
    },
  );

  it('leaves out what a server set, and what is empty', async () => {
    const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': '{}' };
    const metadata = {
      name: 'a',
      uid: 'x',
      resourceVersion: '1',
      creationTimestamp: null,
      managedFields: [{}],
      namespace: '',
      labels: null,
      annotations,
    };
    expect(await read(JSON.stringify(widget('a', { metadata })))).toEqual([widget('a')]);
  });

  it.each([
    ['YAML', (list: object) => toYaml(list)],
    ['unindented YAML', (list: object) => toYaml(list).replace(/^ {2}/gm, '')],
    ['JSON', (list: object) => JSON.stringify(list, null, 2)],
  ])('reads a %s List that is larger than any one object may be', async (_, write) => {
    const items = Array.from({ length: 200 }, (_, index) =>
      widget(`w${index}`, { spec: { items: ['- "}]\n'.repeat(9), 'x'.repeat(10_000)] } }),
    );
    expect(await read(write({ apiVersion: 'v1', kind: 'List', items }))).toEqual(items);
  });

  it('reads a long List whose items share an anchor', async () => {
    const item = (name: string, spec: string) =>
      `- {apiVersion: v1, kind: Widget, metadata: {name: ${name}}, spec: ${spec}}\n`;
    const [, second] = await read(
      `kind: List\nitems:\n${item('a', `&s ${'x'.repeat(200_000)}`)}${item('b', '*s')}`,
    );
    expect(second!.spec).toHaveLength(200_000);
  });

  it('reads back whatever toYaml writes', () => {
    const tricky = fc.constantFrom(
      'y',
      'No',
      '0644',
      '1_000',
      '1e3',
      '08',
      '<<',
      '~',
      '---',
      '.5',
      '12:30',
      ' a\n',
      '\r\n',
      '\n\ufeffa',
    );
    const text = fc.oneof(tricky, fc.string({ unit: 'binary' }), fc.string());
    const scalar = fc.oneof(text, fc.integer(), fc.boolean(), fc.constantFrom(null, 1e-7, 0.25));
    return fc.assert(
      fc.asyncProperty(
        fc.dictionary(text, fc.array(scalar), { noNullPrototype: true }),
        async (spec) => {
          expect(await read(toYaml(widget('a', { spec })))).toEqual([widget('a', { spec })]);
        },
      ),
      { seed: 1, numRuns: 200 },
    );
  });
});

describe('errors', () => {
  const second = (yaml: string) =>
    `# comment\n---\n${toYaml(widget('ok'))}---\n# Source: x\n${yaml}`;

  it.each([
    [withSpec('\n  a: 1\n b: 2'), 'line 15: not valid YAML or JSON: bad indentation'],
    [withSpec('\n\ta: 1'), 'line 14: not valid YAML or JSON: '],
    ['{\n"kind": "a"\n"b": 1}', 'line 11: not valid YAML or JSON: missed comma'],
    [withSpec('!!binary aGk='), 'line 13: the tag !!binary is not supported'],
    [withSpec('{n1: 9007199254740993}'), 'line 9: the number at spec.n1 is beyond 2^53'],
    [withSpec('[.inf]'), 'line 9: the number at spec.0 is not finite'],
    [withSpec('{<<: 1}'), 'line 13: << takes a mapping'],
    [`${withSpec('1')}...\nkind: Lost\n`, 'line 14: more follows the end of the document'],
    ['WARNING kubeconfig is group-readable\n', 'line 9: not a Kubernetes object'],
    ['- kind: Pod\n', 'line 9: not a Kubernetes object'],
    ['kind: Pod\nmetadata: {name: a}\n', 'line 9: apiVersion is missing'],
    ['apiVersion: v1\nkind: Pod\n', 'line 9: metadata must be a mapping with a name'],
    [
      'apiVersion: v1\nkind: Pod\nmetadata: {generateName: a-}\n',
      'line 9: metadata.name is missing',
    ],
    ['apiVersion: v1\nkind: Pod\nmetadata: {name: a/b}\n', 'line 9: metadata.name may not'],
    [
      'apiVersion: v1\nkind: Pod\nmetadata: {name: a, labels: {v: 1.10}}\n',
      'line 9: metadata.labels.v must be a string: quote it',
    ],
    [
      'apiVersion: v1\nkind: Pod\nmetadata: {name: a, "spec\\e[2J": 1}\n',
      'line 9: metadata has no field spec\\u001b[2J',
    ],
    [
      `kind: List\nitems: [${JSON.stringify(widget('a'))}, {kind: Pod}]\n`,
      'line 9, item 2: apiVersion is missing',
    ],
  ])('names the file, the document and the line for %j', async (yaml, message) => {
    await expect(read(second(yaml))).rejects.toThrow(`app.yaml, document 2, ${message}`);
  });

  it.each([
    '*hunter2',
    '!hunter2 x',
    '!hunter2!x y',
    '"hunter2',
    '@hunter2',
    '!!int hunter2',
    'hunter2: hunter2: x',
  ])('never quotes the value %s', async (value) => {
    const error = await read(withSpec(value)).catch((thrown) => thrown);
    expect(error).toMatchObject({
      reason: 'InvalidManifest',
      message: expect.not.stringContaining('hunter2'),
    });
  });

  it('refuses text that is not UTF-8, and gzip that is cut short', async () => {
    await expect(read(Buffer.from(withSpec('café'), 'latin1'))).rejects.toThrow(
      'app.yaml, line 5: not UTF-8 text',
    );
    await expect(read(gzipSync(withSpec('1')).subarray(0, 30), 'a.gz')).rejects.toThrow(
      'a.gz: not gzip data',
    );
  });
});

describe('limits', () => {
  const nested = (levels: number) => withSpec('['.repeat(levels - 1) + ']'.repeat(levels - 1));
  const many = (count: number) =>
    Array.from({ length: count }, (_, index) => JSON.stringify(widget(`w${index}`))).join(
      '\n---\n',
    );
  const laughs = (levels: number) =>
    withSpec(
      `\n  l0: &l0 [ha, ha]\n${Array.from({ length: levels }, (_, i) => `  l${i + 1}: &l${i + 1} [*l${i}, *l${i}]\n`).join('')}`,
    );

  it('takes 100 levels, 10,000 manifests and an object of 1.5 MiB', async () => {
    expect(await read(nested(100))).toHaveLength(1);
    expect(await read(many(10_000))).toHaveLength(10_000);
    expect(await read(withSpec('x'.repeat(1.5 * MIB - 100)))).toHaveLength(1);
  });

  it.each([
    ['101 levels', () => nested(101), '100 levels'],
    ['100,000 levels', () => nested(100_000), '100 levels'],
    [
      '100,000 levels of JSON',
      () => `{"a":${'['.repeat(100_000)}${']'.repeat(100_000)}}`,
      '100 levels',
    ],
    ['an alias of itself', () => withSpec('&a [*a]'), '100 levels'],
    ['a List that holds itself', () => '&a {kind: List, items: [*a]}', '100 levels'],
    ['10,001 manifests', () => many(10_001), 'more than 10000 manifests'],
    ['a long string', () => withSpec('x'.repeat(1.5 * MIB)), 'larger than 1.5 MiB'],
    ['a dense document', () => withSpec(`[${'1,'.repeat(5 * MIB)}]`), 'larger than 1.5 MiB'],
    ['aliases that double 60 times', () => laughs(60), 'larger than 1.5 MiB'],
    [
      'small aliased objects that add up',
      () => `${withSpec(`[&s ${'x'.repeat(10_000)}${', *s'.repeat(140)}]`)}---\n`.repeat(30),
      '32 MiB',
    ],
  ])('refuses %s', async (_, make, message) => {
    await expect(read(make())).rejects.toMatchObject({
      reason: 'LimitExceeded',
      message: expect.stringContaining(message),
    });
  });

  it('counts 32 MiB over all files, and stops unpacking there', async () => {
    const reader = new ManifestReader();
    const content = gzipSync(`#${'x'.repeat(17 * MIB)}`);
    await reader.readFile({ name: 'a.gz', content });
    await expect(reader.readFile({ name: 'b.gz', content })).rejects.toThrow(
      'b.gz: the manifests come to more than 32 MiB',
    );
  });

  it('lets timers run while it reads, and stops when told to', async () => {
    const controller = new AbortController();
    const reading = new ManifestReader({ signal: controller.signal }).readFile({
      name: 'a',
      content: many(10_000),
    });
    setTimeout(() => controller.abort(new Error('stopped')));
    await expect(reading).rejects.toThrow('stopped');
  });
});
