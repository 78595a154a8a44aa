import { ManifestWork } from '@keelson/api-ocm';
import { describeId, isTerminating, isUpToDate, type WorkSummary } from '@keelson/manifestwork';
import { HASH_ANNOTATION, type Entry } from '../release/entry.ts';
import type { HookEvent } from '../release/hooks.ts';
import { HOOK_ANNOTATION, HOOK_RESOURCE, runStamp } from './change.ts';
import type { Delivery, Progress } from './delivery.ts';
import { applying, progressing } from './health.ts';
import { deleteOptionOf, manifestConfigsOf } from './work-settings.ts';

/** On a work that the agent stops applying once its object has finished. */
const RUNS_ONCE_LABEL = 'keelson.dev/runs-once';
/** On such a work: the attempt that created it. It is never updated. */
const ATTEMPT_ANNOTATION = 'keelson.dev/attempt';

/** Delivers an object that has a work to itself: a hook, for `event`, or anything that runs once. */
export function deliverAlone(delivery: Delivery, entry: Entry, event?: HookEvent): Progress {
  const existing = delivery.works.get(delivery.naming.alone(entry.id));
  const wanted = workFor(delivery, entry, event, existing);
  const subject = describeId(entry.id);
  const writing = { apply: [wanted], obstacle: applying(entry.id) };
  const replacing = progressing('Replacing', `${subject}: waiting for the earlier one to go`);

  if (!existing) return writing;
  if (isTerminating(existing)) return { obstacle: replacing };
  if (entry.runsOnce && isOtherRun(existing, wanted))
    return { delete: [existing], obstacle: replacing };
  if (!isUpToDate(existing, wanted)) return writing;

  const obstacle = delivery.judge(entry, existing);
  const isRetried = attemptOf(existing) !== delivery.attempt;
  if (entry.runsOnce && obstacle?.state === 'Failed' && isRetried) {
    return { delete: [existing], obstacle: replacing };
  }
  return { obstacle };
}

/** Goes by what the work was made for and not by what it holds, so an edited spec reruns nothing. */
function isOtherRun(existing: WorkSummary, wanted: ManifestWork): boolean {
  if (existing.metadata.annotations?.[HASH_ANNOTATION] === undefined) {
    return existing.manifests[0]?.hash !== wanted.metadata.annotations?.[HASH_ANNOTATION];
  }
  return [HASH_ANNOTATION, HOOK_ANNOTATION].some(
    (key) => existing.metadata.annotations?.[key] !== wanted.metadata.annotations?.[key],
  );
}

function attemptOf(work: WorkSummary): string | undefined {
  return work.metadata.annotations?.[ATTEMPT_ANNOTATION];
}

function workFor(
  delivery: Delivery,
  entry: Entry,
  event: HookEvent | undefined,
  existing: WorkSummary | undefined,
): ManifestWork {
  const { release, naming, pluralOf } = delivery;
  const attempt = (existing && attemptOf(existing)) ?? delivery.attempt;
  const annotations = {
    ...(event
      ? { [HOOK_ANNOTATION]: entry.runsOnce ? runStamp(event, release.revision) : HOOK_RESOURCE }
      : delivery.marks),
    ...(entry.runsOnce && { [HASH_ANNOTATION]: entry.hash, [ATTEMPT_ANNOTATION]: attempt }),
  };
  const metadata = naming.metadata(naming.alone(entry.id), annotations);
  const labels = { ...metadata.labels, ...(entry.runsOnce && { [RUNS_ONCE_LABEL]: 'true' }) };
  const deleteOption = deleteOptionOf([entry], release, pluralOf);
  return {
    apiVersion: ManifestWork.apiVersion,
    kind: ManifestWork.kind,
    metadata: { ...metadata, labels },
    spec: {
      workload: { manifests: [entry.manifest] },
      manifestConfigs: manifestConfigsOf([entry], release, pluralOf),
      ...(deleteOption && { deleteOption }),
      ...(release.executor && { executor: release.executor }),
    },
  };
}
