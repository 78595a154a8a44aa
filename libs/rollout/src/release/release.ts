import type { WorkBundleSpec } from '@keelson/api-keelson';
import type { DeleteOption, Executor, Manifest } from '@keelson/api-ocm';
import { safeText, truncate } from '@keelson/kube';
import { type LocatedManifest, ManifestError, ManifestReader, Pacer } from '@keelson/manifests';
import { describeId, digest, groupKindOf, idOf, inApplyOrder } from '@keelson/manifestwork';
import { autoscaledIn, withoutReplicas } from './autoscaling.ts';
import { entryOf, isRun, type Entry, type EntryRules } from './entry.ts';
import { healthRulesFor } from './health-rules.ts';
import { hookOf, splitRuns } from './hooks.ts';
import { KEEP_ANNOTATION } from './keep.ts';
import { kindsOf, type Kinds } from './kinds.ts';
import { readSources, type GetSource } from './sources.ts';
import { checkDeclared, referencesIn, type Declared } from './substitute.ts';

/** The fields of a bundle that decide what its clusters get. */
export type ReleaseSpec = Omit<WorkBundleSpec, 'targets'>;

/** What a bundle delivers, read and checked. One serves all of the bundle's clusters. */
export interface Release extends EntryRules {
  /** A hash of the objects and of the fields that shape them, whatever their order or format. */
  readonly revision: string;
  /** The test, delete and rollback hooks that are left out. */
  readonly skippedHooks: string[];
  /** In apply order, before substitution. */
  readonly entries: readonly Entry[];
  /** The entries that differ between clusters, each with its source and its uses of names. */
  readonly templates: ReadonlyMap<Entry, { source: Manifest; references: string[] }>;
  /** The declared names that some manifest uses. */
  readonly variables: Declared;
  readonly deleteOption: DeleteOption | undefined;
  readonly executor: Executor | undefined;
}

const REVISION_DIGITS = 12;

/** Reads a bundle's manifests. It shares the event loop, and throws `ManifestError`. */
export async function loadRelease(
  spec: ReleaseSpec,
  getSource: GetSource,
  { signal }: { signal?: AbortSignal | undefined } = {},
): Promise<Release> {
  return releaseOf(
    spec,
    await readSources(spec, getSource, new ManifestReader({ signal })),
    signal,
  );
}

/** For manifests that are already read. The spec's own are not looked at. */
export async function releaseOf(
  spec: ReleaseSpec,
  found: readonly LocatedManifest[],
  signal?: AbortSignal,
): Promise<Release> {
  const { defaultNamespace, substitute = {}, healthChecks = [], manifestConfigs = [] } = spec;
  const { deleteOption, executor } = spec;
  checkSpec(spec);
  const kinds = kindsOf(found.map(({ manifest }) => manifest));
  const rules = { kinds, health: healthRulesFor(healthChecks), manifestConfigs };
  const skipped = found.filter(isSkipped);
  const delivered = found
    .filter((each) => !isSkipped(each))
    .map((each) => ({ ...each, manifest: withNamespace(each, kinds, defaultNamespace) }));
  const autoscaled = autoscaledIn(delivered.map(({ manifest }) => manifest));
  const entries: Entry[] = [];
  const templates = new Map<Entry, { source: Manifest; references: string[] }>();
  const pacer = new Pacer(signal);
  for (const { manifest, origin } of delivered) {
    checkKeep(manifest, origin);
    const body = autoscaled.has(idOf(manifest)) ? withoutReplicas(manifest) : manifest;
    for (const source of isRun(body) ? splitRuns(body) : [body]) {
      const entry = entryOf(source, origin, rules);
      const references = referencesIn(source, substitute);
      if (references.length > 0) templates.set(entry, { source, references });
      entries.push(entry);
    }
    await pacer.pause();
  }
  checkEntries(entries);

  const ordered = inApplyOrder(entries);
  const used = new Set([...templates.values()].flatMap(({ references }) => references));
  const shape = {
    defaultNamespace,
    substitute,
    healthChecks,
    manifestConfigs,
    deleteOption,
    executor,
  };
  return {
    ...rules,
    revision: digest([ordered.map(({ hash }) => hash), shape]).slice(0, REVISION_DIGITS),
    skippedHooks: skipped.map(describeSkipped).sort(),
    entries: ordered,
    templates,
    variables: Object.fromEntries(Object.entries(substitute).filter(([name]) => used.has(name))),
    deleteOption,
    executor,
  };
}

export function checkEntries(entries: readonly Entry[]): void {
  if (entries.length === 0) {
    throw new ManifestError(
      'SourceEmpty',
      'There are no manifests to deliver: add some, or delete the bundle to remove its objects',
    );
  }
  const origins = new Map<string, string>();
  for (const { id, origin } of entries) {
    const first = origins.get(id);
    if (first !== undefined) {
      throw new ManifestError(
        'InvalidManifest',
        `${describeId(id)} is defined twice, at ${first} and at ${origin}: remove one`,
      );
    }
    origins.set(id, origin);
  }
}

function checkSpec({ substitute = {}, deleteOption }: ReleaseSpec): void {
  checkDeclared(substitute);
  if (deleteOption?.ttlSecondsAfterFinished === undefined) return;
  throw new ManifestError(
    'InvalidSpec',
    'Remove deleteOption.ttlSecondsAfterFinished: the hub would delete a work that the bundle creates again, for ever',
  );
}

function checkKeep({ metadata }: Manifest, origin: string): void {
  if (['true', 'false'].includes(metadata.annotations?.[KEEP_ANNOTATION] ?? 'true')) return;
  throw new ManifestError(
    'InvalidManifest',
    `${origin}: set ${KEEP_ANNOTATION} to "true" or "false"`,
  );
}

function withNamespace(
  { manifest, origin }: LocatedManifest,
  kinds: Kinds,
  defaultNamespace: string | undefined,
): Manifest {
  const id = idOf(manifest);
  const namespaced = kinds.isNamespaced(groupKindOf(id));
  const { namespace = defaultNamespace, ...metadata } = manifest.metadata;
  if (namespace === undefined && namespaced) {
    throw new ManifestError(
      'InvalidManifest',
      `${origin}: ${describeId(id)} has no namespace: give it one, or set the bundle's defaultNamespace`,
    );
  }
  // An unknown kind gets the namespace too: the agent ignores it if the kind is cluster-scoped.
  const keepsNamespace = namespace !== undefined && namespaced !== false;
  return { ...manifest, metadata: keepsNamespace ? { ...metadata, namespace } : metadata };
}

function isSkipped({ manifest }: LocatedManifest): boolean {
  return hookOf(manifest)?.events.length === 0;
}

function describeSkipped({ manifest }: LocatedManifest): string {
  const events = manifest.metadata.annotations?.['helm.sh/hook'] ?? '';
  return safeText(`${describeId(idOf(manifest))} (${truncate(events, 100)})`);
}
