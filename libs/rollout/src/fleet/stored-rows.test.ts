import { MAX_CLUSTERS, WorkBundle } from '@keelson/api-keelson';
import { expect, it } from 'vitest';
import { stored } from './rows.fixture.ts';
import { rowsIn, storedRows } from './stored-rows.ts';

it('writes back what it read', () => {
  const clusters = stored('| canary: new waiting held progressing soaking ready ill broke late');
  expect(storedRows(rowsIn({ clusters }))).toEqual(clusters);
});

it.each(['Ready', 'Soaking', 'Progressing'])(
  'takes a %s row with no revision to be waiting',
  (state) => {
    expect(rowsIn({ clusters: [{ name: 'a', state, passed: true }] })).toMatchObject([
      { state: 'Waiting', turn: undefined },
    ]);
  },
);

it('fits the largest fleet in one object when every cluster has something long to say', () => {
  const rows = Array.from({ length: MAX_CLUSTERS }, (_, index) => ({
    ...stored(index === MAX_CLUSTERS - 1 ? 'failed' : 'progressing')[0],
    name: `production-eu-west-${String(index).padStart(5, '0')}`,
    revision: '0123456789',
    digest: '01234567',
    values: '01234567',
    uid: '01234567',
    passed: true,
    group: 'second-wave',
    groupIndex: 12,
    reason: 'AwaitingFeedback',
    message: 'é'.repeat(5000),
  }));
  const status = { clusters: storedRows(rowsIn({ clusters: rows })) };
  // etcd takes 1.5 MiB, for the spec too.
  expect(Buffer.byteLength(JSON.stringify(status))).toBeLessThan(1.35 * 2 ** 20);
  expect(status.clusters.every(({ reason }) => reason)).toBe(true);
  expect(status.clusters.at(-1).message).toMatch(/^é+…$/);
  expect(
    WorkBundle.validate({ spec: { targets: { clusterSelector: {} } }, status }),
  ).toBeUndefined();
});
