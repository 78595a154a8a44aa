import type { Manifest } from '@keelson/api-ocm';
import { safeText, truncate } from '@keelson/kube';
import { describeId, groupKindOf, parseId } from '@keelson/manifestwork';
import type { Entry, EntryRules } from './entry.ts';
import { listIn } from './fields.ts';
import { ARGO_HOOK, ARGO_WAVE } from './hooks.ts';
import { ARGO_OPTIONS, FLUX_FORCE, FLUX_PRUNE, HONOURED_ARGO_OPTIONS } from './keep.ts';

const MAX_NOTES = 20;
const MAX_NOTE_BYTES = 500;
const FOREIGN = /^(argocd\.argoproj\.io|kustomize\.toolkit\.fluxcd\.io)\//;
/** Kubernetes' other kinds with no health are only data, or a policy. */
const FALLIBLE_KINDS = ['batch/CronJob', 'networking.k8s.io/Ingress'];

/** What a person might expect a release to do, and it does not. */
export function notesOn(entries: readonly Entry[], rules: EntryRules): string[] {
  return [...unjudgedKinds(entries, rules), ...ignoredAnnotations(entries)]
    .slice(0, MAX_NOTES)
    .map((note) => safeText(truncate(note, MAX_NOTE_BYTES)));
}

function unjudgedKinds(entries: readonly Entry[], { health, kinds }: EntryRules): string[] {
  const unjudged = entries.filter(({ id, runsOnce }) => {
    const groupKind = groupKindOf(id);
    const canFail = !kinds.isBuiltIn(groupKind) || FALLIBLE_KINDS.includes(groupKind);
    return canFail && !runsOnce && !health.has(groupKind);
  });
  const names = [...new Set(unjudged.map(({ id }) => parseId(id).kind))].sort();
  if (names.length === 0) return [];
  return [`These kinds have no health check, and are healthy once applied: ${names.join(', ')}.`];
}

function ignoredAnnotations(entries: readonly Entry[]): string[] {
  const bearers = new Map<string, string[]>();
  for (const entry of entries) {
    for (const name of ignoredOn(entry.manifest, entry.hook !== undefined)) {
      const ids = bearers.get(name) ?? [];
      ids.push(entry.id);
      bearers.set(name, ids);
    }
  }
  return [...bearers].map(([name, [first = '', ...rest]]) => {
    const more = rest.length > 0 ? ` and ${rest.length} more` : '';
    return `${name} is ignored, on ${describeId(first)}${more}.`;
  });
}

function ignoredOn({ metadata: { annotations = {} } }: Manifest, isHook: boolean): string[] {
  const honoured = [FLUX_PRUNE, FLUX_FORCE, 'argocd.argoproj.io/tracking-id'];
  if (isHook) honoured.push(ARGO_HOOK, ARGO_WAVE, `${ARGO_HOOK}-delete-policy`);
  return Object.keys(annotations)
    .filter((key) => FOREIGN.test(key) && !honoured.includes(key))
    .flatMap((key) =>
      key === ARGO_OPTIONS
        ? listIn(annotations[key])
            .filter((option) => !HONOURED_ARGO_OPTIONS.includes(option))
            .map((option) => `${key}: ${option}`)
        : key,
    );
}
