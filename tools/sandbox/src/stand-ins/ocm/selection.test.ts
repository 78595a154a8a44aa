import { CLUSTER_SET_LABEL } from '@keelson/api-ocm';
import { expect, it } from 'vitest';
import { decide } from './selection.ts';

const cluster = (name, labels = {}, taints = []) => ({
  metadata: { name, labels: { [CLUSTER_SET_LABEL]: 'fleet', ...labels } },
  spec: { taints },
});
const clusters = [
  cluster('c', { canary: 'yes' }),
  cluster('b'),
  cluster('a'),
  cluster('offline', {}, [{ key: 'unreachable', effect: 'NoSelect' }]),
  cluster('foreign', { [CLUSTER_SET_LABEL]: 'other' }),
];
const canary = { labelSelector: { matchLabels: { canary: 'yes' } } };
const groups = (groupStrategy) => ({ decisionStrategy: { groupStrategy } });

it.each([
  ['the untainted members of bound sets', {}, [':a,b,c']],
  ['nothing from a set that is not bound', { clusterSets: ['other'] }, [':']],
  ['a tolerated cluster', { tolerations: [{ operator: 'Exists' }] }, [':a,b,c,offline']],
  ['by predicate', { predicates: [{ requiredClusterSelector: canary }] }, [':c']],
  [
    'nothing by CEL',
    { predicates: [{ requiredClusterSelector: { celSelector: { celExpressions: ['true'] } } }] },
    [':'],
  ],
  ['what it chose before, first', { numberOfClusters: 2 }, [':a,c']],
  ['groups by share, rounded up', groups({ clustersPerDecisionGroup: '50%' }), [':a,b', ':c']],
  [
    'named groups before the rest',
    groups({
      clustersPerDecisionGroup: 1,
      decisionGroups: [{ groupName: 'first', groupClusterSelector: canary }],
    }),
    ['first:c', ':a', ':b'],
  ],
])('chooses %s', (_, spec, expected) => {
  const decided = decide({ spec }, [{ metadata: { name: 'fleet' } }], clusters, new Set('c'));
  expect(decided.map(({ name, clusters }) => `${name}:${clusters}`)).toEqual(expected);
});
