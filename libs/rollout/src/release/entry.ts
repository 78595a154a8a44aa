import type { Manifest, ManifestConfig } from '@keelson/api-ocm';
import {
  groupKindOf,
  idOf,
  type ManifestId,
  type ManifestSummary,
  summarizeManifest,
} from '@keelson/manifestwork';
import { hookPod, JOB, type HealthRule } from './health-rules.ts';
import { hookOf, type Hook } from './hooks.ts';
import type { Kinds } from './kinds.ts';
import { configsFor } from './user-configs.ts';

/** On a health-checked manifest. It comes back with the feedback, and shows which body that describes. */
export const HASH_ANNOTATION = 'keelson.dev/hash';

/** A manifest as it is sent, and how it is to be treated. */
export interface Entry extends ManifestSummary {
  readonly manifest: Manifest;
  readonly origin: string;
  readonly hook: Hook | undefined;
  readonly health: HealthRule | undefined;
  /** The agent stops applying its work once it ends, so it has a work to itself and is replaced to change. */
  readonly runsOnce: boolean;
}

export interface EntryRules {
  readonly kinds: Kinds;
  readonly health: ReadonlyMap<string, HealthRule>;
  readonly manifestConfigs: readonly ManifestConfig[];
}

export function entryOf(source: Manifest, origin: string, rules: EntryRules): Entry {
  const id = idOf(source);
  const groupKind = groupKindOf(id);
  const hook = hookOf(source);
  const health = hook && groupKind === '/Pod' ? hookPod : rules.health.get(groupKind);
  const body = groupKind === JOB ? withoutTtl(source) : source;
  const manifest = Object.freeze(health ? withHash(body) : body);
  const runsOnce = isRun(source) || hasCompleteRule(id, rules);
  return { ...summarizeManifest(manifest), manifest, origin, hook, health, runsOnce };
}

/** The entry as it would be in another namespace, or with `''` in none. */
export function inNamespace(entry: Entry, namespace: string, rules: EntryRules): Entry {
  const { namespace: previous, annotations, ...rest } = entry.manifest.metadata;
  const { [HASH_ANNOTATION]: hash, ...own } = annotations ?? {};
  const metadata = {
    ...rest,
    ...(namespace && { namespace }),
    ...(Object.keys(own).length > 0 && { annotations: own }),
  };
  return { ...entryOf({ ...entry.manifest, metadata }, entry.origin, rules), hook: entry.hook };
}

/** A Job, or a Pod that is a hook. */
export function isRun(manifest: Manifest): boolean {
  const groupKind = groupKindOf(idOf(manifest));
  return groupKind === JOB || (groupKind === '/Pod' && hookOf(manifest) !== undefined);
}

function hasCompleteRule(id: ManifestId, { kinds, manifestConfigs }: EntryRules): boolean {
  return configsFor(manifestConfigs, id, kinds.pluralOf(groupKindOf(id))).some((config) =>
    config.conditionRules?.some(({ condition }) => condition === 'Complete'),
  );
}

/** A Job that deleted itself before the agent saw it finish would be created, and run, again. */
function withoutTtl(job: Manifest): Manifest {
  if (typeof job.spec !== 'object' || job.spec === null) return job;
  const { ttlSecondsAfterFinished, ...spec } = job.spec as Record<string, unknown>;
  return { ...job, spec };
}

function withHash(manifest: Manifest): Manifest {
  const annotations = {
    ...manifest.metadata.annotations,
    [HASH_ANNOTATION]: summarizeManifest(manifest).hash,
  };
  return { ...manifest, metadata: { ...manifest.metadata, annotations } };
}
