import { describe, expect, it } from 'vitest';
import { metaForIndex, Model, namesIn, sized } from './hub.fixture.ts';
import { summarize, WorkBuilder } from './index.ts';
import { summarizeManifest } from './manifest-summary.ts';

const builder = new WorkBuilder({ limit: 1000 });

describe('packing', () => {
  it('fills works to 80% of 51,200 bytes unless told otherwise', () => {
    const pack = (last: number) =>
      new WorkBuilder().build([sized('a', 20_480), sized('b', last)], metaForIndex).apply;
    expect(pack(20_480).map(namesIn)).toEqual([['a', 'b']]);
    expect(pack(20_481).map(namesIn)).toEqual([['a'], ['b']]);
  });

  it('gives a manifest between the budget and the limit a work of its own, and no work is empty', () => {
    const { apply, done } = builder.build([sized('a', 1000), sized('b', 200)], metaForIndex);
    expect(apply.map(namesIn)).toEqual([['a'], ['b']]);
    expect(done).toBe(true);
  });

  it('orders a work as the agent applies it', () => {
    const kinds = ['Widget', 'Deployment', 'Service', 'ConfigMap', 'ServiceAccount', 'Namespace'];
    const manifests = kinds.map((kind) => sized(kind, 200, kind));
    expect(new WorkBuilder().build(manifests, metaForIndex).apply.map(namesIn)).toEqual([
      kinds.toReversed(),
    ]);
  });

  it('puts at most 500 manifests in a work, so that its status fits in etcd', () => {
    const manifests = Array.from({ length: 501 }, (_, index) => sized(`m${index}`, 200));
    const { apply } = new WorkBuilder({ limit: 512_000 }).build(manifests, metaForIndex);
    expect(apply.map((work) => namesIn(work).length)).toEqual([500, 1]);
  });

  it('copies the options to every work, and keeps the annotations of metaForIndex', () => {
    const settings = {
      executor: { subject: { type: 'ServiceAccount' as const } },
      deleteOption: { propagationPolicy: 'Orphan' as const },
      manifestConfigs: [{ resourceIdentifier: { resource: 'configmaps', name: 'a' } }],
    };
    const { apply } = builder.build(
      [sized('a', 700), sized('b', 700)],
      (index) => ({ ...metaForIndex(index), annotations: { from: 'meta' } }),
      { ...settings, annotations: { team: 'shop' } },
    );
    const expected = { metadata: { annotations: { from: 'meta', team: 'shop' } }, spec: settings };
    expect(apply).toMatchObject([expected, expected]);
  });

  it.each([
    [[sized('a', 1001)], 'ConfigMap a is 1001 bytes, and a work holds at most 1000'],
    [
      [sized('a', 200), sized('b', 200), { ...sized('a', 300), apiVersion: 'v2' }],
      'ConfigMap a is both manifests[0] and manifests[2]',
    ],
    [[{ ...sized('a', 200), kind: '' }], 'manifests[0] needs a kind'],
    [[{ ...sized('a', 200), apiVersion: '' }], 'manifests[0] needs an apiVersion'],
    [[sized('', 200)], 'manifests[0] needs a metadata.name'],
    [[{ ...sized('a', 200), metadata: { name: 'a', generateName: 'a-' } }], 'generateName'],
  ])('refuses bad input, and says which: %#', (manifests, message) => {
    expect(() => builder.build(manifests, metaForIndex)).toThrow(message);
  });

  it('refuses a metaForIndex that repeats a name', () => {
    const manifests = [sized('a', 700), sized('b', 700)];
    expect(() => builder.build(manifests, () => metaForIndex(0))).toThrow('a name of its own');
  });
});

describe('sizing', () => {
  const sizeOf = (text: string) => summarizeManifest({ ...sized('a', 200), data: text }).size;

  it.each([
    ['<', 6],
    ['>', 6],
    ['&', 6],
    ['\u2028', 6],
    ['\u2029', 6],
    ['é', 2],
    ['語', 3],
    ['😀', 4],
    ['\n', 2],
    ['\u0001', 6],
  ])('counts %j as %i bytes', (character, bytes) => {
    expect(sizeOf(character) - sizeOf('')).toBe(bytes);
  });

  it.each([
    [127, 129],
    [128, 131],
    [16_383, 16_386],
    [16_384, 16_388],
  ])('adds a tag and a length to %i bytes of JSON', (length, size) => {
    const empty = JSON.stringify({ ...sized('a', 200), data: '' }).length;
    expect(sizeOf('a'.repeat(length - empty))).toBe(size);
  });
});

describe('with existing works', () => {
  const three = [sized('a', 700), sized('b', 700), sized('c', 700)];

  it('writes nothing when nothing changed, and one work when one manifest did', async () => {
    const model = new Model(1000);
    await model.settle(three);
    expect(await model.next(three)).toMatchObject({ apply: [], delete: [], done: true });
    const { apply } = await model.next(three.with(1, sized('b', 700, 'ConfigMap', 'z')));
    expect(apply.map(namesIn)).toEqual([['b']]);
    expect(model.reads).toBe(0);
  });

  it('updates a new apiVersion in place', async () => {
    const model = new Model(1000);
    await model.settle([sized('a', 700, 'Widget'), sized('b', 700, 'Widget')]);
    const bumped = { ...sized('b', 700, 'Widget'), apiVersion: 'example.com/v2' };
    const step = await model.next([bumped]);
    expect(step.apply).toMatchObject([{ metadata: { name: 'app-1' } }]);
  });

  it('puts a new manifest in a work that has room', async () => {
    const model = new Model(1000);
    await model.settle([sized('a', 700), sized('b', 400)]);
    await model.settle([sized('a', 700), sized('b', 400), sized('c', 300)]);
    expect(model.layout()).toEqual({ 'app-0': ['a'], 'app-1': ['b', 'c'] });
  });

  it('gives a new work a name that no live or terminating work has', async () => {
    const model = new Model(1000);
    await model.settle(three);
    model.works.get('app-1')!.metadata.deletionTimestamp = 'now';
    await model.step(three);
    expect(model.layout()).toEqual({ 'app-0': ['a'], 'app-2': ['c'], 'app-3': ['b'] });
  });

  it('keeps no body in a summary, and shares what equal works hold', () => {
    const [work] = builder.build(
      [{ ...sized('a', 200, 'Secret'), data: 'hunter2' }],
      metaForIndex,
    ).apply;
    const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': 'hunter2' };
    const elsewhere = { ...work!, metadata: { name: 'x', namespace: 'other', annotations } };
    expect(JSON.stringify(summarize(elsewhere))).not.toContain('hunter2');
    expect(summarize(elsewhere).manifests).toBe(summarize(work!).manifests);
  });
});

it('tells a manifest from the hub apart from the frozen one of its name', () => {
  const sent = sized('twin', 300);
  const summaries = [sent, structuredClone(sent), { ...sent, data: { fill: '<' } }].map(
    summarizeManifest,
  );
  expect(summaries[1]).toBe(summaries[0]);
  expect(summaries[2]).toMatchObject({ size: 92 });
  expect(summaries[2]!.hash).not.toBe(summaries[0]!.hash);
});
