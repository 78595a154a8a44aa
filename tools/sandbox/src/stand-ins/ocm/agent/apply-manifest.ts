import type { Manifest, ManifestWorkSpec } from '@keelson/api-ocm';
import { jsonEqual, type OwnerReference } from '@keelson/kube';
import { isOrphaned, settingFor } from './configs.ts';
import { checkExecutor } from './executor.ts';
import { type Address, hasCode, type LiveObject, type ManagedObjects } from './managed-objects.ts';

export interface Application {
  readonly objects: ManagedObjects;
  readonly spec: ManifestWorkSpec;
  readonly owner: OwnerReference;
  readonly address: Address;
  readonly manifest: Manifest;
}

const CONFLICT_TRIES = 4;

/** Writes one manifest by its update strategy, and gives the object if there is one. */
export async function applyManifest(application: Application): Promise<LiveObject | undefined> {
  const { objects, spec, address, manifest } = application;
  await checkExecutor(objects, spec, address, manifest);
  for (let tries = 1; ; tries++) {
    try {
      return await byStrategy(application);
    } catch (error) {
      if (tries === CONFLICT_TRIES || !hasCode(error, 409)) throw error;
    }
  }
}

async function byStrategy(application: Application): Promise<LiveObject | undefined> {
  const { objects, spec, address, manifest } = application;
  const { type = 'Update', serverSideApply = {} } =
    settingFor(spec, address, 'updateStrategy') ?? {};
  if (type === 'ReadOnly') return objects.get(address);
  if (type === 'ServerSideApply') {
    const { fieldManager = 'work-agent', force = false, ignoreFields = [] } = serverSideApply;
    if (ignoreFields.length > 0) throw new Error('the stand-in does not implement ignoreFields');
    return own(application, await objects.apply(address, manifest, fieldManager, force));
  }
  const live = await objects.get(address);
  if (!live) {
    const metadata = { ...manifest.metadata, ownerReferences: ownersOf(application, []) };
    return objects.create(address, { ...manifest, metadata });
  }
  return type === 'CreateOnly' ? own(application, live) : replace(application, live);
}

/** A full PUT: only labels, annotations, owners and finalizers survive from the live object. */
async function replace(application: Application, live: LiveObject): Promise<LiveObject> {
  const { objects, address, manifest } = application;
  const { labels = {}, annotations = {}, ownerReferences = [] } = live.metadata;
  const merged = {
    labels: { ...labels, ...manifest.metadata.labels },
    annotations: { ...annotations, ...manifest.metadata.annotations },
    ownerReferences: ownersOf(application, ownerReferences),
  };
  const contentOf = ({ metadata, status, ...content }: Manifest): object => content;
  const unchanged =
    jsonEqual(merged, { labels, annotations, ownerReferences }) &&
    jsonEqual(contentOf(manifest), contentOf(live));
  if (unchanged) return live;
  const { finalizers, resourceVersion } = live.metadata;
  const metadata = { ...manifest.metadata, ...merged, finalizers, resourceVersion };
  return objects.put(address, { ...manifest, metadata });
}

async function own(application: Application, live: LiveObject): Promise<LiveObject> {
  const before = live.metadata.ownerReferences ?? [];
  const after = ownersOf(application, before);
  if (jsonEqual(before, after)) return live;
  return application.objects.setOwners(application.address, live, after);
}

function ownersOf({ spec, address, owner }: Application, now: OwnerReference[]): OwnerReference[] {
  if (isOrphaned(spec, address)) return now.filter(({ uid }) => uid !== owner.uid);
  return now.some(({ uid }) => uid === owner.uid) ? now : [...now, owner];
}
