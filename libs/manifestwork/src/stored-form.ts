import type {
  DeleteOption,
  Manifest,
  ManifestConfig,
  ManifestWorkSpec,
  UpdateStrategy,
} from '@keelson/api-ocm';

const METADATA_FIELDS = new Set([
  'name',
  'generateName',
  'namespace',
  'selfLink',
  'uid',
  'resourceVersion',
  'generation',
  'creationTimestamp',
  'deletionTimestamp',
  'deletionGracePeriodSeconds',
  'labels',
  'annotations',
  'ownerReferences',
  'finalizers',
  'managedFields',
]);

/** The API server drops unknown and empty fields from the metadata of each manifest in a work. */
export function asStored(manifest: Manifest): Manifest {
  const fields = Object.entries(manifest.metadata);
  const kept = fields.filter(([key, value]) => METADATA_FIELDS.has(key) && !isEmpty(value));
  if (kept.length === fields.length) return manifest;
  return { ...manifest, metadata: { name: manifest.metadata.name, ...Object.fromEntries(kept) } };
}

/**
 * All of a spec but its manifests, in a form that is the same before and after the API server has
 * seen it. Defaults are taken out rather than put in, since an older hub lacks some of the fields.
 */
export function comparableSettings(spec: ManifestWorkSpec): unknown {
  return withoutEmpty({
    executor: spec.executor,
    deleteOption: spec.deleteOption && comparableDeleteOption(spec.deleteOption),
    manifestConfigs: spec.manifestConfigs?.map(comparableConfig),
  });
}

function comparableDeleteOption(option: DeleteOption): DeleteOption {
  return { ...option, propagationPolicy: unless('Foreground', option.propagationPolicy) };
}

function comparableConfig(config: ManifestConfig): ManifestConfig {
  return {
    ...config,
    feedbackScrapeType: unless('Poll', config.feedbackScrapeType),
    updateStrategy: config.updateStrategy && comparableStrategy(config.updateStrategy),
  };
}

// The type stays: an explicit Update hides a later entry's strategy, which no strategy does not.
function comparableStrategy({ type = 'Update', serverSideApply }: UpdateStrategy): UpdateStrategy {
  return {
    type,
    serverSideApply: serverSideApply && {
      force: unless(false, serverSideApply.force),
      fieldManager: unless('work-agent', serverSideApply.fieldManager),
      ignoreFields: serverSideApply.ignoreFields?.map((entry) => ({
        ...entry,
        condition: unless('OnSpokePresent', entry.condition),
      })),
    },
  };
}

function unless<T>(byDefault: T, value: T | undefined): T | undefined {
  return value === byDefault ? undefined : value;
}

function withoutEmpty(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutEmpty);
  if (typeof value !== 'object' || value === null) return value;
  const fields = Object.entries(value).map(([key, field]) => [key, withoutEmpty(field)] as const);
  return Object.fromEntries(fields.filter(([, field]) => !isEmpty(field)));
}

function isEmpty(value: unknown): boolean {
  if (value === undefined || value === null || value === '' || value === 0) return true;
  return typeof value === 'object' && !(value instanceof Date) && Object.keys(value).length === 0;
}
