import { timestamp } from './object.ts';
import { truncate } from './text.ts';

export interface StatusCondition {
  type: string;
  status: 'True' | 'False' | 'Unknown';
  reason: string;
  message: string;
  observedGeneration?: number | undefined;
  lastTransitionTime: string;
}

const MAX_MESSAGE_BYTES = 32_768;

export function findCondition<C extends { type: string }>(
  conditions: readonly C[] | undefined,
  type: string,
): C | undefined {
  return conditions?.find((condition) => condition.type === type);
}

export function isConditionTrue(
  conditions: readonly { type: string; status: string }[] | undefined,
  type: string,
): boolean {
  return findCondition(conditions, type)?.status === 'True';
}

/** Returns a new list. The transition time moves only when the status flips. */
export function setCondition(
  conditions: readonly StatusCondition[] = [],
  wanted: Omit<StatusCondition, 'lastTransitionTime'>,
  now: Date = new Date(),
): StatusCondition[] {
  const previous = findCondition(conditions, wanted.type);
  const next: StatusCondition = {
    ...wanted,
    message: truncate(wanted.message, MAX_MESSAGE_BYTES),
    lastTransitionTime:
      previous?.status === wanted.status ? previous.lastTransitionTime : timestamp(now),
  };
  if (!previous) return [...conditions, next];
  return conditions.map((condition) => (condition === previous ? next : condition));
}

export function removeCondition<C extends { type: string }>(
  conditions: readonly C[] | undefined,
  type: string,
): C[] {
  return (conditions ?? []).filter((condition) => condition.type !== type);
}
