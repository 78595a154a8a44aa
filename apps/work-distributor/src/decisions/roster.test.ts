import { expect, it } from 'vitest';
import { rosterOf } from './roster.ts';
import { fleet } from './rows.fixture.ts';

const cluster = (name, status) => ({
  metadata: { name },
  spec: {},
  status: { conditions: [{ type: 'ManagedClusterConditionAvailable', status }] },
});

/** Cluster a has works and is not among the targets. */
function placeOfA({ shape = 'ready', online = true, bound = true, settled = true, ...input }) {
  const allowed = new Map(bound ? [['a', cluster('a', online ? 'True' : 'Unknown')]] : []);
  const { members, leavers, anyStays } = rosterOf({
    selection: { targets: [], allowed, settled },
    byPlacement: true,
    rows: fleet(shape),
    holders: new Set(['a']),
    presenceOf: () => 'Available',
    ...input,
  });
  expect(anyStays).toBe(false);
  return [...members.map(() => 'member'), ...leavers.map(() => 'leaver')].join();
}

it.each([
  ['leaves when a settled Placement drops it', {}, 'leaver'],
  ['leaves even when the status has no row for it', { rows: [] }, 'leaver'],
  ['stays while the decisions are being rewritten', { settled: false }, 'member'],
  ['stays when a Placement drops it for being offline', { online: false }, 'member'],
  [
    'leaves when a selector drops it, offline or not',
    { online: false, byPlacement: false },
    'leaver',
  ],
  ['is not taken back for going offline', { online: false, shape: 'deselected' }, 'leaver'],
  ['never stays outside the bound sets', { settled: false, bound: false }, 'leaver'],
  ['is forgotten once its works are gone', { holders: new Set() }, ''],
])('a cluster %s', (_, input, expected) => {
  expect(placeOfA(input)).toBe(expected);
});

it.each([
  [true, undefined],
  [false, 'canary'],
])('when the decisions are settled is %s, a relabelled canary is in group %s', (settled, group) => {
  const { members } = rosterOf({
    selection: { targets: [{ cluster: cluster('a', 'True'), groupIndex: 0 }], settled },
    rows: fleet('canary: ready'),
    holders: new Set(['a']),
  });
  expect(members[0].row.group).toBe(group);
});

it('forgets a confirmed removal when the cluster is selected again', () => {
  const { members, anyStays } = rosterOf({
    selection: { targets: [{ cluster: cluster('a', 'True'), groupIndex: 0 }], settled: true },
    rows: [{ ...fleet('deselected')[0], removalConfirmed: true }],
    holders: new Set(['a']),
  });
  expect(members[0].row).toEqual({ name: 'a', state: 'Deselected', revision: 'old', passed: true });
  expect(anyStays).toBe(true);
});
