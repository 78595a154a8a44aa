import type { WorkBundleSpec } from '@keelson/api-keelson';
import type { DeleteOption, Executor, Manifest } from '@keelson/api-ocm';
import { safeText, truncate } from '@keelson/kube';
import { type LocatedManifest, ManifestError, ManifestReader, Pacer } from '@keelson/manifests';
import {
  describeId,
  groupKindOf,
  idOf,
  inApplyOrder,
  type ManifestId,
} from '@keelson/manifestwork';
import { entryOf, isRun, type Entry, type EntryRules } from './entry.ts';
import { HEALTH_ANNOTATION, healthRulesFor } from './health/rules.ts';
import { ARGO_HOOK, helmHookOf, hookOf, splitRuns } from './hooks.ts';
import { KEEP_ANNOTATION, REPLACE_ANNOTATION } from './keep.ts';
import { kindsOf, type Kinds } from './kinds.ts';
import { notesOn } from './notes.ts';
import { relationsIn, withoutReplicas } from './relations.ts';
import { revisionOf, stampedKindsFor } from './revision.ts';
import { readSources, type GetSource } from './sources.ts';
import { checkDeclared, referencesIn, type Declared } from './substitute.ts';
import { withTwinsMerged } from './twins.ts';

/** The fields of a bundle that decide what its clusters get. */
export type ReleaseSpec = Omit<WorkBundleSpec, 'targets'>;

/** What a bundle delivers, read and checked. One serves all of the bundle's clusters. */
export interface Release extends EntryRules {
  /** A hash of the objects and of the fields that shape them, whatever their order or format. */
  readonly revision: string;
  /** The test, delete and rollback hooks that are left out. */
  readonly skippedHooks: string[];
  /** The objects that Argo CD's marks leave out. One that is on a cluster already stays there. */
  readonly unmanaged: ReadonlySet<ManifestId>;
  /** Sentences for a status or a plan, on what is ignored or not checked. */
  readonly notes: string[];
  /** In apply order, before substitution. */
  readonly entries: readonly Entry[];
  /** The entries that differ between clusters, each with its source and its uses of names. */
  readonly templates: ReadonlyMap<Entry, { source: Manifest; references: string[] }>;
  /** The declared names that some manifest uses. */
  readonly variables: Declared;
  readonly deleteOption: DeleteOption | undefined;
  readonly executor: Executor | undefined;
  readonly postHooksAfter: ReleaseSpec['postHooksAfter'];
}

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
  const { deleteOption, executor, postHooksAfter } = spec;
  checkSpec(spec);
  const kinds = kindsOf(found.map(({ manifest }) => manifest));
  const health = healthRulesFor(healthChecks);
  const rules = { kinds, health, stampedKinds: stampedKindsFor(healthChecks), manifestConfigs };
  const placed = found
    .filter(({ manifest }) => helmHookOf(manifest)?.events.length !== 0)
    .map((each) => ({ ...each, manifest: withNamespace(each, kinds, defaultNamespace) }));
  const delivered = withTwinsMerged(placed.filter((each) => !isSkipped(each)));
  const relationsOf = relationsIn(
    delivered.map(({ manifest }) => manifest),
    spec.readinessGates ?? [],
  );
  const entries: Entry[] = [];
  const templates = new Map<Entry, { source: Manifest; references: string[] }>();
  const pacer = new Pacer(signal);
  for (const { manifest, origin, hook } of delivered) {
    checkAnnotations(manifest, origin);
    const relations = relationsOf(manifest);
    const body = relations.autoscaled ? withoutReplicas(manifest) : manifest;
    for (const source of isRun(body) ? splitRuns(body) : [body]) {
      const entry = entryOf(source, { origin, hook: hookOf(source) ?? hook, relations }, rules);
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
    revision: await revisionOf(
      placed.map(({ manifest }) => manifest),
      shape,
      pacer,
    ),
    skippedHooks: found.filter(isSkipped).map(describeSkipped).sort(),
    unmanaged: new Set(placed.filter(isSkipped).map(({ manifest }) => idOf(manifest))),
    notes: notesOn(ordered, rules),
    entries: ordered,
    templates,
    variables: Object.fromEntries(Object.entries(substitute).filter(([name]) => used.has(name))),
    deleteOption,
    executor,
    postHooksAfter,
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

const ANNOTATION_VALUES = {
  [KEEP_ANNOTATION]: ['true', 'false'],
  [REPLACE_ANNOTATION]: ['true', 'false'],
  [HEALTH_ANNOTATION]: ['ignore'],
};

function checkAnnotations({ metadata: { annotations } }: Manifest, origin: string): void {
  for (const [key, values] of Object.entries(ANNOTATION_VALUES)) {
    const value = annotations?.[key];
    if (value === undefined || values.includes(value)) continue;
    const choices = values.map((each) => `"${each}"`).join(' or ');
    throw new ManifestError('InvalidManifest', `${origin}: set ${key} to ${choices}`);
  }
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
  const { annotations } = manifest.metadata;
  const events = annotations?.['helm.sh/hook'] ?? annotations?.[ARGO_HOOK] ?? '';
  return safeText(`${describeId(idOf(manifest))} (${truncate(events, 100)})`);
}
