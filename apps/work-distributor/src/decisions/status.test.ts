import { MAX_CLUSTERS, WorkBundle } from '@keelson/api-keelson';
import { expect, it } from 'vitest';
import { withRevision } from './history.ts';
import { at, fleet } from './rows.fixture.ts';
import { settle } from './status.ts';

const verdict = (state) => ({ state, reason: 'Why', message: 'because' });
const when = (seconds) => ({ generation: 3, now: at(seconds) });
const rollingOut = (sketch) => withRevision({ clusters: fleet(sketch) }, 'new', at(0));

it('records a revision as good only once it has made the bundle Ready', () => {
  const stalled = settle(rollingOut('ready failed'), verdict('Stalled'), when(1));
  expect(stalled).toMatchObject({ progress: '1/2', observedGeneration: 3 });
  expect([stalled.lastGoodRevision, stalled.revisions[0].succeededAt]).toEqual([
    undefined,
    undefined,
  ]);

  const ready = settle(stalled, verdict('Ready'), when(2));
  expect(ready.lastGoodRevision).toBe('new');
  expect(ready.revisions[0].succeededAt).toBe('2026-01-01T00:00:02Z');
  expect(settle(ready, verdict('Ready'), when(99))).toEqual(ready);
});

it('fits the largest fleet in one object when every cluster has something long to say', () => {
  const clusters = Array.from({ length: MAX_CLUSTERS }, (_, index) => ({
    ...fleet(index === MAX_CLUSTERS - 1 ? 'failed' : 'progressing')[0],
    name: `production-eu-west-${String(index).padStart(5, '0')}`,
    revision: '0123456789',
    digest: '01234567',
    passed: true,
    group: 'second-wave',
    groupIndex: 12,
    reason: 'AwaitingFeedback',
    message: 'é'.repeat(5000),
  }));
  const status = settle({ clusters }, verdict('Stalled'), when(0));
  expect(Buffer.byteLength(JSON.stringify(status))).toBeLessThan(1.2 * 2 ** 20);
  expect(status.clusters.every(({ reason }) => reason)).toBe(true);
  expect(status.clusters.at(-1).message).toMatch(/^é+…$/);
  expect(
    WorkBundle.validate({ spec: { targets: { clusterSelector: {} } }, status }),
  ).toBeUndefined();
});
