import { removeCondition, setCondition, type StatusCondition } from '@keelson/kube';

export interface Readiness {
  /** `Stalled` means that nothing more will happen until a person acts. */
  readonly state: 'Ready' | 'Reconciling' | 'Stalled';
  readonly reason: string;
  readonly message: string;
  readonly observedGeneration: number | undefined;
}

/** kstatus: `Ready` is always there; `Reconciling` and `Stalled` only while true, and never both. */
export function setReadiness(
  conditions: readonly StatusCondition[] | undefined,
  { state, ...why }: Readiness,
  now: Date = new Date(),
): StatusCondition[] {
  const status = state === 'Ready' ? 'True' : 'False';
  let next = setCondition(conditions, { type: 'Ready', status, ...why }, now);
  for (const type of ['Reconciling', 'Stalled']) {
    next =
      type === state
        ? setCondition(next, { type, status: 'True', ...why }, now)
        : removeCondition(next, type);
  }
  return next;
}
