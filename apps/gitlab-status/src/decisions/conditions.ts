import { type GitLab, GITLAB_CONDITIONS } from '@keelson/api-gitlab';
import { setCondition, type StatusCondition } from '@keelson/kube';

export function isOurs({ type }: StatusCondition): boolean {
  return Object.hasOwn(GITLAB_CONDITIONS, type);
}

/** Our conditions with their times. Another writer's are kept, in its order, or we would fight without end. */
export function conditionList(
  { metadata, status }: GitLab,
  ours: readonly Pick<StatusCondition, 'type' | 'status' | 'reason' | 'message'>[],
  now: Date,
): StatusCondition[] {
  const stored = status?.conditions ?? [];
  const isShared = !stored.every(isOurs);
  const timed = ours.flatMap((condition) => {
    const previous = stored.filter(({ type }) => type === condition.type);
    return setCondition(previous, { ...condition, observedGeneration: metadata.generation }, now);
  });
  if (!isShared) return timed;
  const placeOf = ({ type }: StatusCondition): number =>
    stored.findIndex((each) => each.type === type);
  return [...timed, ...stored.filter((each) => !isOurs(each))].sort(
    (a, b) => placeOf(a) - placeOf(b),
  );
}
