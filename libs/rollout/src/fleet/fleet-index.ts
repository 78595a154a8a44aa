import { compareText } from '@keelson/manifestwork';
import type { Row } from '../cluster/row/row.ts';
import type { Rollout } from './rollout.ts';
import { share } from './strategy.ts';
import { tagsOf, Tally } from './tally.ts';

/** Clusters that may change together. Stages run one after another. */
export interface Stage {
  readonly clusters: Tally;
  readonly mandatory: boolean;
  readonly concurrency: number;
  readonly failureBudget: number;
}

type GroupReference = Rollout['mandatory'][number];

/** A bundle's rows, and what giving out turns needs to know of them, kept up change by change. */
export class FleetIndex {
  readonly rollout: Rollout;
  readonly all = new Tally();
  readonly #rows = new Map<string, Row>();
  /** By a stage's place among the mandatory groups, with all others last, and its group index. */
  readonly #stages = new Map<string, { rank: number; groupIndex: number; clusters: Tally }>();
  readonly #mandatorySizes = new Map<GroupReference, number>();

  constructor(rollout: Rollout, rows: Iterable<Row>) {
    this.rollout = rollout;
    for (const row of rows) this.set(row.name, row);
  }

  get size(): number {
    return this.#rows.size;
  }

  get(name: string): Row | undefined {
    return this.#rows.get(name);
  }

  /** In name order. */
  rows(): Row[] {
    return [...this.#rows.values()].sort((a, b) => compareText(a.name, b.name));
  }

  set(name: string, row: Row | undefined): void {
    const previous = this.#rows.get(name);
    if (previous) this.#enter(previous, 'remove');
    if (row) {
      this.#enter(row, 'add');
      this.#rows.set(name, row);
    } else {
      this.#rows.delete(name);
    }
  }

  /** The stages that hold a cluster, in their order. */
  stages(): Stage[] {
    const { mandatory, perGroup, maxConcurrency, maxFailures } = this.rollout;
    return [...this.#stages.values()]
      .filter(({ clusters }) => clusters.count('inPlay') > 0)
      .sort((a, b) => a.rank - b.rank || a.groupIndex - b.groupIndex)
      .map(({ rank, clusters }) => {
        if (rank < mandatory.length) {
          return { clusters, mandatory: true, concurrency: Infinity, failureBudget: 0 };
        }
        const concurrency = share(maxConcurrency, clusters.count('inPlay')) || Infinity;
        const failureBudget = share(maxFailures, (perGroup ? clusters : this.all).count('inPlay'));
        return { clusters, mandatory: false, concurrency, failureBudget };
      });
  }

  emptyMandatoryGroup(): GroupReference | undefined {
    return this.rollout.mandatory.find((group) => !this.#mandatorySizes.get(group));
  }

  #enter(row: Row, change: 'add' | 'remove'): void {
    const tags = tagsOf(row, this.rollout);
    this.all[change](row, tags);
    if (!tags.includes('inPlay')) return;
    for (const group of this.rollout.mandatory.filter((each) => isIn(each, row))) {
      const size = this.#mandatorySizes.get(group) ?? 0;
      this.#mandatorySizes.set(group, size + (change === 'add' ? 1 : -1));
    }
    this.#stageOf(row)?.[change](row, tags);
  }

  #stageOf(row: Row): Tally | undefined {
    const { mandatory, perGroup } = this.rollout;
    const found = mandatory.findIndex((group) => isIn(group, row));
    if (found < 0 && row.state === 'Deselected') return undefined;
    const rank = found < 0 ? mandatory.length : found;
    const groupIndex = found < 0 && !perGroup ? 0 : row.groupIndex;
    const key = `${rank}/${groupIndex}`;
    const stage = this.#stages.get(key) ?? { rank, groupIndex, clusters: new Tally() };
    this.#stages.set(key, stage);
    return stage.clusters;
  }
}

function isIn({ groupName, groupIndex = 0 }: GroupReference, row: Row): boolean {
  return groupName ? row.group === groupName : row.groupIndex === groupIndex;
}
