import { describeId, idOf, orphans, summarize } from '@keelson/manifestwork';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { cactusCrd, deployment, hook, object, release } from '../release/manifests.fixture.ts';
import { Edge } from './edge.fixture.ts';

const DOWN = { generation: 1, observed: 1, wanted: 1, updated: 1, total: 1 };
const OPTIONAL = [
  (size: number) => object('ConfigMap', 'a', { data: 'x'.repeat(size) }),
  (size: number) => object('ConfigMap', 'b', { data: 'x'.repeat(size) }),
  (size: number) => object('Cactus', 'c', { data: 'x'.repeat(size) }),
  (size: number) => cactusCrd({ size, conversion: { webhook: {} } }),
  () => object('ValidatingWebhookConfiguration', 'guard', { webhooks: [{}] }),
  () => object('StorageClass', 'disk', { provisioner: 'p' }),
  () => object('ScaledObject', 'scaler', { spec: { scaleTargetRef: { name: 'web' } } }),
  () => hook('after', 'post-install,post-upgrade'),
];

/** A cluster whose agent takes one work at a time, and prunes by ownership. */
class Cluster extends Edge {
  readonly owners = new Map<string, Set<string>>();
  deleted: string[] = [];

  sync(name: string): void {
    const work = this.works.get(name)!;
    const isGoing = work.metadata.deletionTimestamp !== undefined;
    const held = isGoing ? [] : work.spec.workload!.manifests!.map(idOf);
    for (const id of held.filter((each) => !each.endsWith('placeholder'))) {
      const owners = this.owners.get(id) ?? new Set();
      if (orphans(summarize(work), id)) owners.delete(name);
      else owners.add(name);
      this.owners.set(id, owners);
    }
    for (const [id, owners] of this.owners) {
      if (held.includes(id) || !owners.delete(name) || owners.size > 0) continue;
      // From a live work, the agent would fail to delete it.
      if (id.includes('Webhook')) expect(isGoing).toBe(true);
      this.owners.delete(id);
      this.deleted.push(id);
    }
    if (isGoing) this.works.delete(name);
    else this.report([work]);
  }
}

const revision = fc.record({
  sizes: fc.array(fc.option(fc.constantFrom(10, 600), { freq: 2 }), { minLength: 8, maxLength: 8 }),
  strategy: fc.constantFrom('RollingUpdate', 'Recreate'),
  healthy: fc.boolean(),
  /** Which work the agent takes after each step, before the next revision cuts in. */
  turns: fc.array(fc.nat(), { maxLength: 30 }),
});

it('deletes nothing that is wanted or that a sick release replaces, and ends with nothing left over', () =>
  fc.assert(
    fc.asyncProperty(fc.array(revision, { minLength: 2, maxLength: 4 }), async (revisions) => {
      const cluster = new Cluster();
      cluster.manifestLimit = 1500;
      cluster.finalized = [
        'a',
        'b',
        'c',
        'crd',
        'guard',
        'disk',
        'scaler',
        'after',
        'web',
        'keelson-placeholder',
      ];
      const wereDropped = new Set<string>();
      let wasHealthy = false;
      let wanted: string[] = [];
      for (const [index, { sizes, strategy, healthy, turns }] of revisions.entries()) {
        const isLast = index === revisions.length - 1;
        const web = deployment('web', { replicas: 2, image: index, strategy: { type: strategy } });
        const current = await release([
          web,
          ...OPTIONAL.flatMap((make, at) => (sizes[at] ? make(sizes[at]) : [])),
        ]);
        const ids = current.entries.map(({ id }) => id);
        for (const id of wanted) if (!ids.includes(id)) wereDropped.add(id);
        wanted = ids;
        wasHealthy ||= index > 0 && (healthy || isLast);
        cluster.feedback = healthy || isLast ? {} : { web: DOWN };

        for (const turn of isLast ? [...turns, ...Array(300).keys()] : turns) {
          const step = await cluster.next(current);
          if (step.state === 'Healthy') break;
          cluster.write(step);
          const names = [...cluster.works.keys()];
          cluster.sync(names[turn % names.length]!);
          const lost = cluster.deleted
            .splice(0)
            .filter(
              (id) =>
                !id.includes('Job') &&
                !((wasHealthy || id.includes('Webhook')) && wereDropped.has(id)),
            );
          expect(lost.map(describeId)).toEqual([]);
        }
        if (isLast) expect(await cluster.next(current)).toMatchObject({ state: 'Healthy' });
      }
      for (const name of [...cluster.works.keys()]) cluster.sync(name);
      const isCrd = (id: string) => id.includes('Definition');
      expect([...cluster.owners.keys()].filter((id) => !isCrd(id)).sort()).toEqual(
        wanted.filter((id) => !isCrd(id)).sort(),
      );
    }),
    { seed: 1, numRuns: 40 },
  ));
