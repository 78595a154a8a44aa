import type { Manifest } from '@keelson/api-ocm';
import { listIn } from './fields.ts';

const HOOK_EVENTS = ['pre-install', 'pre-upgrade', 'post-install', 'post-upgrade'] as const;
export type HookEvent = (typeof HOOK_EVENTS)[number];
export const PRE_EVENTS: readonly HookEvent[] = ['pre-install', 'pre-upgrade'];

export const ARGO_HOOK = 'argocd.argoproj.io/hook';
export const ARGO_WAVE = 'argocd.argoproj.io/sync-wave';

const OUTCOMES = ['succeeded', 'failed'] as const;

export interface Hook {
  /** Empty for a hook that is left out, such as one for a test, a deletion or a rollback. */
  readonly events: readonly HookEvent[];
  readonly weight: number;
  /** The outcomes of the event after which the object is to be deleted. */
  readonly deleteOn: readonly (typeof OUTCOMES)[number][];
}

export function hookOf(manifest: Manifest): Hook | undefined {
  return helmHookOf(manifest) ?? argoHookOf(manifest);
}

export function helmHookOf({ metadata: { annotations } }: Manifest): Hook | undefined {
  if (annotations?.['helm.sh/hook'] === undefined) return undefined;
  const named = listIn(annotations['helm.sh/hook']);
  const policies = listIn(annotations['helm.sh/hook-delete-policy']);
  return {
    events: HOOK_EVENTS.filter((event) => named.includes(event)),
    weight: weightOf(annotations['helm.sh/hook-weight']),
    deleteOn: OUTCOMES.filter((outcome) => policies.includes(`hook-${outcome}`)),
  };
}

/** A `Sync` hook goes out with everything else, so it is delivered as a plain object. */
function argoHookOf({ metadata: { annotations } }: Manifest): Hook | undefined {
  const phases = listIn(annotations?.[ARGO_HOOK]);
  const events = HOOK_EVENTS.filter((event) => phases.includes(event.replace(/-.*/, 'sync')));
  if (phases.length === 0 || (events.length === 0 && phases.includes('sync'))) return undefined;
  const policies = listIn(annotations?.[`${ARGO_HOOK}-delete-policy`]);
  return {
    events,
    weight: weightOf(annotations?.[ARGO_WAVE]),
    deleteOn: OUTCOMES.filter((outcome) => policies.includes(`hook${outcome}`)),
  };
}

/** As in Helm, a weight that is no integer is 0. */
function weightOf(text = ''): number {
  return /^[-+]?\d+$/.test(text) ? Number(text) : 0;
}

/** Only `helm test` would run it. */
export function isTestHook({ metadata: { annotations } }: Manifest): boolean {
  const named = listIn(annotations?.['helm.sh/hook']);
  return named.length > 0 && named.every((name) => /^test(-success|-failure)?$/.test(name));
}

const MAX_JOB_NAME = 63;
const POST_SUFFIX = '-post';

/**
 * A finished run stays on the hub as the record that it ran. So a Job that runs both before and
 * after a release needs a second name for its second run.
 */
export function splitRuns(manifest: Manifest): Manifest[] {
  const events = hookOf(manifest)?.events ?? [];
  const runsTwice = (['install', 'upgrade'] as const).some(
    (change) => events.includes(`pre-${change}`) && events.includes(`post-${change}`),
  );
  if (!runsTwice) return [manifest];
  const { metadata } = manifest;
  const runOf = (phase: string, name: string): Manifest => {
    const hook: Record<string, string> = helmHookOf(manifest)
      ? { 'helm.sh/hook': events.filter((event) => event.startsWith(phase)).join() }
      : { [ARGO_HOOK]: phase === 'pre' ? 'PreSync' : 'PostSync' };
    const annotations = { ...metadata.annotations, ...hook };
    return { ...manifest, metadata: { ...metadata, name, annotations } };
  };
  const secondName = metadata.name.slice(0, MAX_JOB_NAME - POST_SUFFIX.length) + POST_SUFFIX;
  return [runOf('pre', metadata.name), runOf('post', secondName)];
}
