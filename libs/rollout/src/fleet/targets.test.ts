import { describe, expect, it } from 'vitest';
import { targetsOf } from './targets.ts';

const PREFIX = 'cluster.open-cluster-management.io';

const cluster = (name, labels = {}, metadata = {}) => ({
  metadata: { name, labels: { [`${PREFIX}/clusterset`]: 'ours', ...labels }, ...metadata },
  spec: {},
});
const decision = (names, index = 0, group = '') => ({
  metadata: {
    labels: {
      [`${PREFIX}/decision-group-index`]: String(index),
      [`${PREFIX}/decision-group-name`]: group,
    },
  },
  status: { decisions: names.map((clusterName) => ({ clusterName })) },
});
const inventory = (more) => ({
  clusters: [
    cluster('b', { env: 'prod' }),
    cluster('a', { env: 'prod' }),
    cluster('c', { env: 'test' }),
    cluster('theirs', { env: 'prod', [`${PREFIX}/clusterset`]: 'theirs' }),
    cluster('leaving', { env: 'prod' }, { deletionTimestamp: '2026-01-01T00:00:00Z' }),
  ],
  sets: [{ metadata: { name: 'ours' } }, { metadata: { name: 'theirs' } }],
  bindings: [{ metadata: { name: 'ours' }, spec: { clusterSet: 'ours' } }],
  ...more,
});
function selectTargets(spec, { clusters, ...rest }) {
  const { select, settled } = targetsOf(spec, rest);
  const selected = clusters.filter(select).map((each) => ({ cluster: each, ...select(each) }));
  const nameOf = (target) => target.cluster.metadata.name;
  return { settled, targets: selected.sort((a, b) => nameOf(a).localeCompare(nameOf(b))) };
}
const names = ({ targets }) => targets.map((target) => target.cluster.metadata.name);
const labelSet = (labelSelector) => ({
  sets: [
    {
      metadata: { name: 'ours' },
      spec: { clusterSelector: { selectorType: 'LabelSelector', labelSelector } },
    },
  ],
});

describe('a selector', () => {
  it.each([
    ['takes matching clusters of bound sets', {}, ['a', 'b']],
    ['takes none without a binding', { bindings: [] }, []],
    ['takes none when the bound set is missing', { sets: [] }, []],
    [
      'ignores a binding whose name is not its set',
      { bindings: [{ metadata: { name: 'ours' }, spec: { clusterSet: 'theirs' } }] },
      [],
    ],
    ['sees every cluster through a set with an empty selector', labelSet({}), ['a', 'b', 'theirs']],
    ['sees none through a set with no selector', labelSet(undefined), []],
  ])('%s', (_, more, expected) => {
    const targets = { clusterSelector: { matchLabels: { env: 'prod' } } };
    expect(names(selectTargets(targets, inventory(more)))).toEqual(expected);
  });
});

describe('a Placement', () => {
  const select = (status, decisions) =>
    selectTargets(
      { placementRef: { name: 'p' } },
      inventory({ placement: { spec: {}, status }, decisions }),
    );

  it('gives the union of its decisions, each cluster in its earliest group', () => {
    const selection = select({ numberOfSelectedClusters: 3 }, [
      decision(['a', 'c', ''], 1),
      decision(['c'], 0, 'canary'),
      decision(['b'], 1),
    ]);
    expect(selection.settled).toBe(true);
    expect(selection.targets.map(({ group, groupIndex }) => [group, groupIndex])).toEqual([
      [undefined, 1],
      [undefined, 1],
      ['canary', 0],
    ]);
  });

  it('cannot reach outside the bound sets with a forged decision', () => {
    const decisions = [decision(['a', 'theirs', 'leaving', 'kube-system'])];
    expect(names(select({ numberOfSelectedClusters: 4 }, decisions))).toEqual(['a']);
  });

  it.each([
    [{ numberOfSelectedClusters: 2 }, [decision(['a'])]],
    [undefined, []],
    [
      {
        numberOfSelectedClusters: 1,
        decisionGroups: [{ decisionGroupName: 'canary', clusterCount: 1 }],
      },
      [decision(['a'], 0, '')],
    ],
  ])('is not settled while its status is %j', (status, decisions) => {
    expect(select(status, decisions).settled).toBe(false);
  });

  it('is an error, not an empty list, when missing or misconfigured', () => {
    expect(() => selectTargets({ placementRef: { name: 'p' } }, inventory({}))).toThrow(
      /Placement p does not exist/,
    );
    const conditions = [{ type: 'PlacementMisconfigured', status: 'True', message: 'bad CEL' }];
    expect(() => select({ numberOfSelectedClusters: 0, conditions }, [])).toThrow(/bad CEL/);
  });
});

it.each([
  [[decision(['a'], 0, 'canary'), decision(['b'], 1, 'early')], undefined],
  [[decision(['b'], 0, 'early')], { group: 'canary', groupIndex: 0 }],
  [
    [decision(['a'], 0, 'canary'), decision(['b'], 1, 'canary'), decision(['c'], 2)],
    { group: 'early', groupIndex: 2 },
  ],
])('finds where OCM has renumbered the groups (%#)', (decisions, gap) => {
  const decisionGroups = [{ groupName: 'canary' }, { groupName: 'early' }];
  const placement = { spec: { decisionStrategy: { groupStrategy: { decisionGroups } } } };
  expect(
    targetsOf({ placementRef: { name: 'p' } }, inventory({ placement, decisions })).gap,
  ).toEqual(gap);
});
