import { describe, expect, it } from 'vitest';
import { metaForIndex, Model, namesIn, sized } from './hub.fixture.ts';
import { summarize } from './index.ts';

const before = [sized('a', 400), sized('b', 200), sized('c', 200)];
const grown = [sized('a', 700, 'ConfigMap', 'z'), sized('b', 200), sized('c', 200)];

async function installed(manifests = before, options = {}) {
  const model = new Model(1000, options);
  await model.settle(manifests);
  return model;
}

describe('a move', () => {
  it('does not happen between the budget and the limit', async () => {
    const model = await installed();
    await model.settle(before.with(0, sized('a', 600)));
    expect(model.layout()).toEqual({ 'app-0': ['a', 'b', 'c'] });
  });

  it('copies the old body, waits, lets go, waits, and only then changes the content', async () => {
    const model = await installed();
    const copy = await model.step(grown);
    expect(copy).toMatchObject({
      done: false,
      apply: [{ spec: { workload: { manifests: [before[0]] } } }],
    });
    expect(await model.step(grown)).toMatchObject({ done: false, apply: [] });

    model.sync('app-1');
    const letGo = await model.step(grown);
    expect(letGo.apply.map(namesIn)).toEqual([['b', 'c']]);
    expect(letGo.done).toBe(false);
    expect(await model.step(grown)).toMatchObject({ done: false, apply: [] });

    model.sync('app-0');
    const change = await model.step(grown);
    expect(change).toMatchObject({
      done: true,
      apply: [{ spec: { workload: { manifests: [grown[0]] } } }],
    });
    expect(change.apply[0]!.metadata.annotations).toBeUndefined();
    expect(model.deletedObjects).toEqual([]);
  });

  it('loses the object in the same model when both works are written at once', async () => {
    const model = await installed();
    for (const work of model.builder.build(grown.slice(1), metaForIndex).apply) model.put(work);
    model.put(model.builder.build([grown[0]!], () => metaForIndex(1)).apply[0]!);
    model.syncAll();
    expect(model.deletedObjects).toEqual(['/ConfigMap//a']);
  });

  it('names the work whose body it needs, when it was given only a summary', async () => {
    const model = await installed();
    const existing = model.live().map(summarize);
    expect(model.builder.build(grown, metaForIndex, { existing })).toMatchObject({
      unread: ['app-0'],
      apply: [],
      done: false,
    });
  });

  it('is not fooled by an Applied condition from an earlier generation', async () => {
    const model = await installed();
    await model.step(grown);
    model.sync('app-1');
    model.works.get('app-1')!.metadata.generation!++;
    expect((await model.next(grown)).apply).toEqual([]);
  });

  it('is undone if the edit is', async () => {
    const model = await installed();
    await model.step(grown);
    await model.settle(before);
    expect(model.layout()).toEqual({ 'app-0': ['a', 'b', 'c'] });
    expect(model.deletedObjects).toEqual([]);
  });

  it('goes on with the new body if the cluster refuses the old one', async () => {
    const model = await installed();
    model.refuses = (manifest) => JSON.stringify(manifest) === JSON.stringify(before[0]);
    await model.settle(grown);
    expect(model.objects.get('/ConfigMap//a')!.body).toEqual(grown[0]);
    expect(model.deletedObjects).toEqual([]);
  });

  const crd = (name: string, size: number) => sized(name, size, 'CustomResourceDefinition');

  it('takes two small objects rather than a CRD', async () => {
    const model = await installed([crd('crd', 400), ...before.slice(1)]);
    await model.settle([crd('crd', 900), ...before.slice(1)]);
    expect(model.layout()).toEqual({ 'app-0': ['crd'], 'app-1': ['b', 'c'] });
  });

  it('takes a CRD only if it is orphaned, and otherwise says what to do', async () => {
    const [small, large] = [400, 600].map((size) => [crd('x', size), crd('y', size)]);
    const model = await installed(small);
    await expect(model.next(large!)).rejects.toThrow('orphan them first');
    const orphan = { deleteOption: { propagationPolicy: 'Orphan' as const } };
    await model.settle(small!, orphan);
    await model.settle(large!, orphan);
    expect(model.layout()).toEqual({ 'app-0': ['y'], 'app-1': ['x'] });
  });
});

describe('orphaning', () => {
  it.each([
    ['a manifest leaves', before.slice(1)],
    ['its work goes', []],
  ])('reaches the agent before %s', async (_, remaining) => {
    const model = await installed();
    const options = { deleteOption: { propagationPolicy: 'Orphan' as const } };
    await model.step(remaining, options);
    expect(await model.step(remaining, options)).toMatchObject({
      apply: [],
      delete: [],
      done: false,
    });
    await model.settle(remaining, options);
    expect(Object.values(model.layout()).flat()).not.toContain('a');
    expect(model.deletedObjects).toEqual([]);
  });

  const orphan = { deleteOption: { propagationPolicy: 'Orphan' as const } };
  const refused = before.with(0, sized('a', 400, 'ConfigMap', 'z'));

  it.each([
    ['together with the refused body', orphan],
    ['only with the removal', {}],
  ])('spares an object whose update the cluster refuses, when set %s', async (_, options) => {
    for (const remaining of [before.slice(1), []]) {
      const model = await installed();
      model.refuses = (manifest) => manifest === refused[0];
      await model.settle(refused, options);
      await model.settle(remaining, orphan);
      expect(Object.values(model.layout()).flat()).not.toContain('a');
      expect(model.deletedObjects).toEqual([]);
      expect(model.objects.get('/ConfigMap//a')!.body).toBe(before[0]);
    }
  });

  it('does not wait for an object that the cluster never took', async () => {
    const model = new Model(1000, orphan);
    model.refuses = (manifest) => manifest === before[0];
    await model.settle(before);
    expect(await model.next([])).toMatchObject({ apply: [], delete: [{}], done: true });
  });

  it('holds on, with no further write, to an object that the agent cannot let go of', async () => {
    const model = await installed();
    await model.step([], orphan);
    for (let round = 0; round < 2; round++) {
      model.syncAll();
      const { status } = model.works.get('app-0')!;
      status!.resourceStatus!.manifests![0]!.conditions![0]!.status = 'False';
      const step = await model.step([], orphan);
      expect(step).toMatchObject({ apply: round ? [] : [{}], delete: [], done: false });
    }
  });
});

describe('ordered', () => {
  const stack = (fill = 'a') =>
    ['Namespace', 'ServiceAccount', 'Deployment'].map((kind) => sized(kind, 700, kind, fill));
  const written = (steps: { apply: Parameters<typeof namesIn>[0][] }[]) =>
    steps.map(({ apply }) => apply.flatMap(namesIn));

  it('holds each tier until the one before it is applied, on install and on change', async () => {
    const model = new Model(1000, { ordered: true });
    await model.step(stack());
    expect(await model.next(stack())).toMatchObject({ apply: [], prerequisitesApplied: false });
    model.syncAll();
    expect(written(await model.settle(stack()))).toEqual([['ServiceAccount'], ['Deployment']]);
    expect(written(await model.settle(stack('z')))).toEqual([
      ['Namespace'],
      ['ServiceAccount'],
      ['Deployment'],
    ]);
  });

  it('holds dependants while a prerequisite is refused', async () => {
    const model = new Model(1000, { ordered: true });
    model.refuses = ({ kind }) => kind === 'ServiceAccount';
    await expect(model.settle(stack())).rejects.toThrow('never finished');
    expect(Object.values(model.layout()).flat()).toEqual(['Namespace', 'ServiceAccount']);
  });

  it('deletes nothing until its replacement is applied', async () => {
    const model = await installed([sized('old', 700)], { ordered: true });
    model.refuses = () => true;
    await expect(model.settle([sized('new', 900)])).rejects.toThrow('never finished');
    expect(model.deletedObjects).toEqual([]);
  });

  it('deletes in reverse, each work after the one before it is gone', async () => {
    const model = await installed(stack(), { ordered: true });
    await model.step([]);
    expect((await model.next([])).delete).toEqual([]);
    await model.settle([]);
    expect(model.deletedObjects.map((id) => id.split('/')[1])).toEqual([
      'Deployment',
      'ServiceAccount',
      'Namespace',
    ]);
  });
});
