import { expect, it } from 'vitest';
import { membershipOf, presenceOf } from './membership.ts';
import { fleet } from './rows.fixture.ts';

const cluster = (status, taints = []) => ({
  metadata: { name: 'a' },
  spec: { taints },
  status: { conditions: [{ type: 'ManagedClusterConditionAvailable', status }] },
});

function membershipOfA({
  shape = 'ready',
  online = true,
  bound = true,
  hasWorks = true,
  group,
  ...rest
}) {
  const targets = {
    byPlacement: true,
    settled: true,
    allows: () => bound,
    select: () => group,
    ...rest,
  };
  return membershipOf(targets, cluster(online ? 'True' : 'Unknown'), {
    row: fleet(shape)[0],
    hasWorks,
  });
}

it.each([
  ['leaves when a settled Placement drops it', {}, false],
  ['stays while the decisions are being rewritten', { settled: false }, true],
  ['stays when a Placement drops it for being offline', { online: false }, true],
  ['stays so by its works alone, when the status is lost', { online: false, shape: '' }, true],
  ['is no member for merely being offline', { online: false, shape: '', hasWorks: false }, false],
  ['leaves when a selector drops it, offline or not', { online: false, byPlacement: false }, false],
  ['is not taken back for going offline', { online: false, shape: 'deselected' }, false],
  ['never stays outside the bound sets', { settled: false, bound: false }, false],
])('a cluster %s', (_, input, isMember) => {
  expect(membershipOfA(input)).toEqual(isMember ? { groupIndex: 0, selected: false } : undefined);
});

it.each([
  [true, undefined],
  [false, 'canary'],
])('when the decisions are settled is %s, a relabelled canary is in group %s', (settled, group) => {
  expect(membershipOfA({ shape: 'canary: ready', group: { groupIndex: 0 }, settled }).group).toBe(
    group,
  );
});

it.each([
  ['True', [], 'Available'],
  ['True', [{ key: 'example.com/gpu' }], 'Available'],
  ['True', [{ key: 'cluster.open-cluster-management.io/unreachable' }], 'Unavailable'],
  ['Unknown', [], 'Unavailable'],
  ['False', [], 'Unavailable'],
])('a cluster with availability %s and taints %j is %s', (status, taints, expected) => {
  expect(presenceOf(cluster(status, taints))).toBe(expected);
});
