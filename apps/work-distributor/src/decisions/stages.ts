import type { ClusterStatus } from '@keelson/api-keelson';
import type { Strategy } from './strategy.ts';

/** Clusters that may change together. Stages run one after another. */
export interface Stage {
  readonly clusters: readonly ClusterStatus[];
  readonly mandatory: boolean;
  readonly concurrency: number;
  readonly failureBudget: number;
}

type GroupReference = Strategy['mandatory'][number];

function isIn({ groupName, groupIndex = 0 }: GroupReference, row: ClusterStatus): boolean {
  return groupName ? row.group === groupName : (row.groupIndex ?? 0) === groupIndex;
}

/** Names the first mandatory group that holds no cluster: a misspelt canary must not be skipped. */
export function emptyMandatoryGroup(
  rows: readonly ClusterStatus[],
  strategy: Strategy,
): string | undefined {
  const empty = strategy.mandatory.find((group) => !rows.some((row) => isIn(group, row)));
  if (!empty) return undefined;
  return empty.groupName ? `"${empty.groupName}"` : `with index ${empty.groupIndex ?? 0}`;
}

/** Keeps the order of `rows` within each stage. */
export function stagesOf(rows: readonly ClusterStatus[], strategy: Strategy): Stage[] {
  const stages: Stage[] = [];
  let rest = rows;
  for (const group of strategy.mandatory) {
    for (const clusters of byGroupIndex(rest.filter((row) => isIn(group, row)))) {
      stages.push({ clusters, mandatory: true, concurrency: Infinity, failureBudget: 0 });
    }
    rest = rest.filter((row) => !isIn(group, row));
  }

  // A cluster on its way out gets no turn, but may be a canary that is just back from an outage.
  rest = rest.filter(({ state }) => state !== 'Deselected');
  const perGroup = strategy.type === 'ProgressivePerGroup';
  for (const clusters of perGroup ? byGroupIndex(rest) : [rest]) {
    stages.push({
      clusters,
      mandatory: false,
      concurrency: strategy.concurrency(clusters.length),
      failureBudget: strategy.failureBudget(perGroup ? clusters.length : rows.length),
    });
  }
  return stages;
}

function byGroupIndex(rows: readonly ClusterStatus[]): ClusterStatus[][] {
  const groups = new Map<number, ClusterStatus[]>();
  for (const row of rows) {
    const group = groups.get(row.groupIndex ?? 0) ?? [];
    group.push(row);
    groups.set(row.groupIndex ?? 0, group);
  }
  return [...groups].sort(([a], [b]) => a - b).map(([, group]) => group);
}
