import type { RolloutStrategy } from '@keelson/api-keelson';
import { durationMs } from '@keelson/api-schema';

type Settings = NonNullable<RolloutStrategy['progressive']>;

/** A rollout strategy with its defaults filled in, and without the settings its type ignores. */
export interface Strategy {
  readonly type: NonNullable<RolloutStrategy['type']>;
  readonly soakMs: number;
  /** Infinite when there is none. */
  readonly deadlineMs: number;
  readonly mandatory: NonNullable<Settings['mandatoryDecisionGroups']>;
  /** How many of so many clusters may change at a time. */
  concurrency(clusters: number): number;
  /** How many of so many clusters may fail. */
  failureBudget(clusters: number): number;
}

export function strategyOf(spec: RolloutStrategy = {}): Strategy {
  const type = spec.type ?? 'All';
  const settings: Settings | undefined = {
    All: { progressDeadline: spec.all?.progressDeadline, maxFailures: '100%' },
    Progressive: spec.progressive,
    ProgressivePerGroup: spec.progressivePerGroup,
  }[type];
  return {
    type,
    soakMs: millisecondsOf(settings?.minSuccessTime),
    deadlineMs: millisecondsOf(settings?.progressDeadline) || Infinity,
    mandatory: settings?.mandatoryDecisionGroups ?? [],
    concurrency: (clusters) => share(settings?.maxConcurrency, clusters) || Infinity,
    failureBudget: (clusters) => share(settings?.maxFailures, clusters),
  };
}

/** `None`, like a duration too long to count, is for ever. */
function millisecondsOf(duration = '0'): number {
  return durationMs(duration) ?? Infinity;
}

/** A count as it is, or a percentage rounded up. */
function share(amount: number | string = 0, total: number): number {
  const number = Number.parseInt(String(amount), 10);
  return String(amount).endsWith('%') ? Math.ceil((number * total) / 100) : number;
}
