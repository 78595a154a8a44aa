import assert from 'node:assert/strict';
import type { Manifest } from '@keelson/api-ocm';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { metaForIndex, Model, sized } from './hub.fixture.ts';
import { idOf } from './index.ts';
import { summarizeManifest } from './manifest-summary.ts';

const LIMIT = 2000;
const KINDS = ['Namespace', 'ServiceAccount', 'ConfigMap', 'Deployment', 'Widget'];
const runs = { seed: 20_260_101, numRuns: 120 };

/** Sets or removes some of twelve objects. Most are small, so that they share works and then outgrow them. */
const edit = fc.array(
  fc.record({
    slot: fc.nat(11),
    size: fc.option(
      fc.oneof(fc.integer({ min: 200, max: 500 }), fc.integer({ min: 200, max: LIMIT })),
      { freq: 6 },
    ),
    fill: fc.constantFrom('a', 'b'),
  }),
  { minLength: 1, maxLength: 10 },
);

/** What happens before the next edit: steps cut short by a crash, and an agent that takes works in any order. */
const chaos = fc.array(
  fc.oneof(fc.record({ writes: fc.integer({ min: 1, max: 4 }) }), fc.record({ sync: fc.nat() })),
  { maxLength: 14 },
);

type Edit = typeof edit extends fc.Arbitrary<infer T> ? T : never;

function edited(manifests: Manifest[], changes: Edit): Manifest[] {
  const byName = new Map(manifests.map((manifest) => [manifest.metadata.name, manifest]));
  for (const { slot, size, fill } of changes) {
    if (size === null) byName.delete(`m${slot}`);
    else byName.set(`m${slot}`, sized(`m${slot}`, size, KINDS[slot % KINDS.length], fill));
  }
  return [...byName.values()];
}

const sizeOf = (manifests: Manifest[]) =>
  manifests.reduce((sum, manifest) => sum + summarizeManifest(manifest).size, 0);
const heldBy = (model: Model) => model.live().flatMap((work) => work.spec.workload!.manifests!);

/** No work is empty or over the limit, and two copies of an object never differ. */
function expectSoundWorks(model: Model): void {
  const sizes = model.live().map((work) => sizeOf(work.spec.workload!.manifests!));
  const held = heldBy(model).map(summarizeManifest);
  assert.deepEqual(
    sizes.filter((size) => size === 0 || size > LIMIT),
    [],
  );
  assert.equal(new Set(held.map(({ hash }) => hash)).size, new Set(held.map(({ id }) => id)).size);
}

describe.each([{ ordered: false }, { ordered: true }])('any sequence of edits, %o', (options) => {
  it('loses no object through crashes, edits in mid-move and a slow agent, and ends with each in one work', () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(edit, chaos), { minLength: 2, maxLength: 8 }),
        async (history) => {
          const model = new Model(LIMIT, options);
          const onceRemoved = new Set<string>();
          let wanted: Manifest[] = [];
          for (const [changes, events] of history) {
            const next = edited(wanted, changes);
            const ids = new Set(next.map(idOf));
            for (const id of wanted.map(idOf)) if (!ids.has(id)) onceRemoved.add(id);
            wanted = next;
            for (const event of events) {
              const mustStay = heldBy(model)
                .map(idOf)
                .filter((id) => ids.has(id));
              const names = [...model.works.keys()];
              if ('writes' in event) await model.step(wanted, {}, event.writes);
              else if (names.length > 0) model.sync(names[event.sync % names.length]!);
              const held = new Set(heldBy(model).map(idOf));
              assert.deepEqual(
                mustStay.filter((id) => !held.has(id)),
                [],
              );
              expectSoundWorks(model);
            }
          }
          await model.settle(wanted);
          expectSoundWorks(model);
          const sorted = (manifests: Manifest[]) =>
            manifests.toSorted((a, b) => idOf(a).localeCompare(idOf(b)));
          expect(sorted(heldBy(model))).toEqual(sorted(wanted));
          expect(sorted([...model.objects.values()].map(({ body }) => body))).toEqual(
            sorted(wanted),
          );
          expect(model.deletedObjects.filter((id) => !onceRemoved.has(id))).toEqual([]);
          expect(await model.next(wanted)).toMatchObject({ apply: [], delete: [], done: true });
        },
      ),
      runs,
    ));

  it('moves a manifest only out of a work that outgrew the limit, and as few as can be', () =>
    fc.assert(
      fc.asyncProperty(fc.array(edit, { minLength: 2, maxLength: 6 }), async (history) => {
        const model = new Model(LIMIT, options);
        let wanted: Manifest[] = [];
        for (const changes of history) {
          const before = model.layout();
          wanted = edited(wanted, changes);
          await model.settle(wanted);
          for (const [work, names] of Object.entries(before)) {
            const remaining = wanted.filter(({ metadata }) => names.includes(metadata.name));
            const moved = remaining.filter(
              ({ metadata }) => !model.layout()[work]?.includes(metadata.name),
            );
            const fitting = remaining.toSorted((a, b) => sizeOf([a]) - sizeOf([b]));
            while (sizeOf(fitting) > LIMIT) fitting.pop();
            expect(moved).toHaveLength(remaining.length - fitting.length);
          }
        }
      }),
      runs,
    ));

  it('gives the same bytes in whatever order manifests and works come, whole or summarised', () =>
    fc.assert(
      fc.asyncProperty(edit, edit, fc.gen(), async (first, second, generate) => {
        const shuffled = <T>(items: T[]) =>
          generate(fc.shuffledSubarray, items, { minLength: items.length }) as T[];
        const model = new Model(LIMIT, options);
        await model.settle(edited([], first));
        const wanted = edited(edited([], first), second);
        const whole = model.builder.build(shuffled(wanted), metaForIndex, {
          ...options,
          existing: shuffled(model.live()),
        });
        expect(JSON.stringify(whole)).toBe(JSON.stringify(await model.next(wanted)));
      }),
      runs,
    ));

  it('writes each work of a first install once', () =>
    fc.assert(
      fc.asyncProperty(edit, edit, async (first, second) => {
        const model = new Model(LIMIT, options);
        const steps = await model.settle(edited(edited([], first), second));
        expect(steps.flatMap(({ apply }) => apply)).toHaveLength(model.live().length);
      }),
      runs,
    ));
});
