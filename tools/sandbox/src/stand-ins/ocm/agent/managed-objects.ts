import type { Manifest, ResourceIdentifier } from '@keelson/api-ocm';
import type { ObjectRef, OwnerReference, Stored } from '@keelson/kube';
import { ApiFailure, messageOf, RawApi } from '@keelson/servers';
import type { SandboxCluster } from '@keelson/testing';
import { AGENT_ACCOUNT } from '../rights.ts';

/** Where an object is, in the words of the hub. */
export type Address = ResourceIdentifier & { version: string };

export type LiveObject = Stored<Manifest>;

/** A write other than an apply is recorded under the program's name. */
const AS_AGENT = '?fieldManager=work-agent';

export const hasCode = (error: unknown, code: number): boolean =>
  error instanceof ApiFailure && error.status === code;

/** The API server's own words, which are what the real agent reports. */
export function refusalOf(error: unknown): string {
  if (!(error instanceof ApiFailure && error.body.startsWith('{'))) return messageOf(error);
  return (JSON.parse(error.body) as { message: string }).message;
}

/** The objects on a managed cluster, as its agent reaches them: with its own account's rights. */
export class ManagedObjects {
  readonly cluster: SandboxCluster;
  readonly #api: RawApi;
  readonly #prefix: string;

  /** A prefix on every namespace lets many managed clusters share one API server. */
  static async connect(cluster: SandboxCluster, prefix: string): Promise<ManagedObjects> {
    const { url: server, ca } = cluster.plane;
    const { namespace, name } = AGENT_ACCOUNT;
    const token = await cluster.plane.serviceAccountToken(namespace, name);
    const api = new RawApi({ server, ca, token });
    cluster.onStop(() => api.close());
    return new ManagedObjects(cluster, api, prefix);
  }

  private constructor(cluster: SandboxCluster, api: RawApi, prefix: string) {
    this.cluster = cluster;
    this.#api = api;
    this.#prefix = prefix;
  }

  namespaceOf(namespace: string): string {
    return this.#prefix + namespace;
  }

  refOf({ group, resource, namespace, name }: Address): ObjectRef {
    if (!group && resource === 'namespaces') return { name: this.namespaceOf(name) };
    return { namespace: namespace ? this.namespaceOf(namespace) : undefined, name };
  }

  /** The manifest under the names that it has on the API server. */
  placed(address: Address, manifest: Manifest): Manifest {
    const { namespace, uid, ...metadata } = manifest.metadata;
    return { ...manifest, metadata: { ...metadata, ...this.refOf(address) } };
  }

  async get(address: Address): Promise<LiveObject | undefined> {
    try {
      return await this.#api.get<LiveObject>(this.#pathOf(address));
    } catch (error) {
      if (hasCode(error, 404)) return undefined;
      throw error;
    }
  }

  create(address: Address, manifest: Manifest): Promise<LiveObject> {
    return this.#api.post(this.#collectionOf(address) + AS_AGENT, this.placed(address, manifest));
  }

  put(address: Address, manifest: Manifest): Promise<LiveObject> {
    return this.#api.put(this.#pathOf(address) + AS_AGENT, this.placed(address, manifest));
  }

  apply(
    address: Address,
    manifest: Manifest,
    manager: string,
    force: boolean,
  ): Promise<LiveObject> {
    return this.#api.patch(
      `${this.#pathOf(address)}?fieldManager=${encodeURIComponent(manager)}&force=${String(force)}`,
      this.placed(address, manifest),
      'application/apply-patch+yaml',
    );
  }

  setOwners(address: Address, live: LiveObject, owners: OwnerReference[]): Promise<LiveObject> {
    const { uid, resourceVersion } = live.metadata;
    const metadata = { uid, resourceVersion, ownerReferences: owners };
    return this.#api.patch(this.#pathOf(address) + AS_AGENT, { metadata });
  }

  async delete(address: Address, uid: string): Promise<void> {
    const options = { preconditions: { uid }, propagationPolicy: 'Background' };
    try {
      await this.#api.delete(this.#pathOf(address), options);
    } catch (error) {
      if (!hasCode(error, 404) && !hasCode(error, 409)) throw error;
    }
  }

  #collectionOf(address: Address): string {
    const { group, version, resource } = address;
    const { namespace } = this.refOf(address);
    const root = group ? `/apis/${group}/${version}` : `/api/${version}`;
    return `${root}${namespace ? `/namespaces/${namespace}` : ''}/${resource}`;
  }

  #pathOf(address: Address): string {
    return `${this.#collectionOf(address)}/${encodeURIComponent(this.refOf(address).name)}`;
  }
}
