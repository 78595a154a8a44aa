import { summarize } from '@keelson/manifestwork';
import { describe, expect, it } from 'vitest';
import { release } from '../release/manifests.fixture.ts';
import { Edge } from './edge.fixture.ts';
import { storedChart, storedSpec } from './stored-chart.fixture.ts';
// What the first release of Keelson wrote for that chart: an install as v1, and then an upgrade to v2.
import stored from './stored-works.json' with { type: 'json' };

describe.each([
  ['v1', true],
  ['v1', false],
  ['v2', true],
  ['v2', false],
] as const)('the stored works of %s, on a cluster that has passed: %s', (image, passed) => {
  async function takenOver() {
    const edge = new Edge();
    edge.passed = passed;
    for (const work of structuredClone(stored[image].works)) {
      // As the hub's schema does.
      for (const config of work.spec.manifestConfigs) config.feedbackScrapeType = 'Poll';
      edge.works.set(work.metadata.name, work);
    }
    const before = structuredClone(edge.works);
    const current = await release(storedChart(image), storedSpec);
    return { edge, before, current, step: await edge.deliver(current) };
  }

  it('keep their revision, their runs and their pods', async () => {
    const { edge, before, current, step } = await takenOver();
    expect([current.revision, step.state]).toEqual([stored[image].revision, 'Healthy']);
    // Hooks that are under way lose their account as it asks, and KEDA is handed its replicas.
    expect(edge.log.filter((line) => line[0] !== '~')).toEqual([
      ...(passed ? [] : ['-root']),
      '+queue',
      '-queue',
    ]);
    const runs = [...before].filter(([, work]) => work.metadata.labels['keelson.dev/runs-once']);
    expect(runs.length).toBeGreaterThanOrEqual(4);
    for (const [name, work] of runs) {
      expect(summarize(edge.works.get(name)).specHash).toBe(summarize(work).specHash);
    }
    expect(edge.manifestOf('queue').spec).toEqual({ selector: {}, template: { image } });
  });

  it('get the new rules, and run their hooks for the next revision', async () => {
    const { edge, current } = await takenOver();
    edge.feedback.data = { phase: 'Pending' };
    expect((await edge.deliver(current)).message).toContain('PersistentVolumeClaim shop/data');
    edge.feedback = {};
    edge.passed = false;
    await edge.deliver(await release(storedChart('v3'), storedSpec));
    expect(edge.log.filter((line) => line[0] === '+').slice(-3)).toEqual([
      '+argo',
      '+twice',
      '+probe',
    ]);
  });
});
