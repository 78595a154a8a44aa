import type { Manifest } from '@keelson/api-ocm';

const HOOK_EVENTS = ['pre-install', 'pre-upgrade', 'post-install', 'post-upgrade'] as const;
export type HookEvent = (typeof HOOK_EVENTS)[number];

export interface Hook {
  /** Empty for a test, delete or rollback hook, which is left out. */
  readonly events: readonly HookEvent[];
  readonly weight: number;
}

/** Reads the annotations as Helm does: any case, any spacing, and 0 for a weight that is no integer. */
export function hookOf({ metadata: { annotations } }: Manifest): Hook | undefined {
  const named = annotations?.['helm.sh/hook']?.split(',').map((name) => name.trim().toLowerCase());
  if (!named) return undefined;
  const weight = annotations?.['helm.sh/hook-weight'] ?? '';
  return {
    events: HOOK_EVENTS.filter((event) => named.includes(event)),
    weight: /^[-+]?\d+$/.test(weight) ? Number(weight) : 0,
  };
}

/** Only `helm test` would run it. */
export function isTestHook({ metadata: { annotations } }: Manifest): boolean {
  const named = annotations?.['helm.sh/hook']?.split(',');
  return named?.every((name) => /^\s*test(-success|-failure)?\s*$/i.test(name)) === true;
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
    const hook = events.filter((event) => event.startsWith(phase)).join();
    const annotations = { ...metadata.annotations, 'helm.sh/hook': hook };
    return { ...manifest, metadata: { ...metadata, name, annotations } };
  };
  const secondName = metadata.name.slice(0, MAX_JOB_NAME - POST_SUFFIX.length) + POST_SUFFIX;
  return [runOf('pre', metadata.name), runOf('post', secondName)];
}
