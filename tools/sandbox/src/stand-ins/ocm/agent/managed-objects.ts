import type { Manifest, ResourceIdentifier } from '@keelson/api-ocm';
import {
  Client,
  type Kind,
  loadConnection,
  type ObjectRef,
  type OwnerReference,
  type Stored,
} from '@keelson/kube';
import type { SandboxCluster } from '../../../cluster.ts';

/** Where an object is, in the words of the hub. */
export type Address = ResourceIdentifier & { version: string };

export type LiveObject = Stored<Manifest>;

/** The objects on a managed cluster, as its agent reaches them. */
export class ManagedObjects {
  readonly cluster: SandboxCluster;
  readonly #client: Client;
  readonly #prefix: string;

  /** A prefix on every namespace lets many managed clusters share one API server. */
  constructor(cluster: SandboxCluster, prefix: string) {
    this.cluster = cluster;
    this.#prefix = prefix;
    // An update is recorded under the program's name, which is not the manager that applies.
    this.#client = new Client(loadConnection({ path: cluster.kubeconfig }), {
      fieldManager: 'work',
    });
    cluster.onStop(() => this.#client.close());
  }

  namespaceOf(namespace: string): string {
    return this.#prefix + namespace;
  }

  refOf({ group, resource, namespace, name }: Address): ObjectRef {
    if (!group && resource === 'namespaces') return { name: this.namespaceOf(name) };
    return { namespace: namespace ? this.namespaceOf(namespace) : undefined, name };
  }

  get(address: Address): Promise<LiveObject | undefined> {
    return this.#client.get(kindAt(address), this.refOf(address));
  }

  create(address: Address, manifest: Manifest): Promise<LiveObject> {
    return this.#client.create(kindAt(address), this.#placed(address, manifest));
  }

  put(address: Address, manifest: Manifest): Promise<LiveObject> {
    return this.#client.update(kindAt(address), this.#placed(address, manifest));
  }

  apply(
    address: Address,
    manifest: Manifest,
    manager: string,
    force: boolean,
  ): Promise<LiveObject> {
    refuseCrdPatch(address);
    const { apiVersion, plural } = kindAt(address);
    const { namespace, name } = this.refOf(address);
    const path = [address.group ? '/apis' : '/api', apiVersion]
      .concat(namespace ? ['namespaces', namespace] : [], plural, encodeURIComponent(name))
      .join('/');
    return this.cluster.plane.api.patch(
      `${path}?fieldManager=${encodeURIComponent(manager)}&force=${String(force)}`,
      this.#placed(address, manifest),
      'application/apply-patch+yaml',
    );
  }

  setOwners(address: Address, live: LiveObject, owners: OwnerReference[]): Promise<LiveObject> {
    refuseCrdPatch(address);
    const { uid, resourceVersion } = live.metadata;
    const metadata = { uid, resourceVersion, ownerReferences: owners };
    return this.#client.patch(kindAt(address), this.refOf(address), { metadata });
  }

  delete(address: Address, uid: string): Promise<void> {
    return this.#client.delete(kindAt(address), { ...this.refOf(address), uid });
  }

  #placed(address: Address, manifest: Manifest): Manifest {
    const { namespace, uid, ...metadata } = manifest.metadata;
    return { ...manifest, metadata: { ...metadata, ...this.refOf(address) } };
  }
}

function kindAt({ group, version, resource, namespace }: Address): Kind<Manifest> {
  const apiVersion = group ? `${group}/${version}` : version;
  return { apiVersion, kind: resource, plural: resource, namespaced: Boolean(namespace) };
}

/** The real agent's default role has every verb on CRDs but this one. */
function refuseCrdPatch({ resource, name }: Address): void {
  if (resource !== 'customresourcedefinitions') return;
  throw new Error(`${resource} "${name}" is forbidden: the work agent cannot patch this resource`);
}
