import { ApiError, type Client, groupOf, type Kind } from '@keelson/kube';

interface ResourceList {
  resources: { name: string; kind: string; namespaced: boolean }[];
}

/** Finds where a cluster serves a kind. A miss is never remembered: a CRD may yet arrive. */
export class Discovery {
  readonly #client: Client;
  readonly #known = new Map<string, Kind>();

  constructor(client: Client) {
    this.#client = client;
  }

  async find(type: { apiVersion: string; kind: string }): Promise<Kind | undefined> {
    const key = `${type.apiVersion} ${type.kind}`;
    if (!this.#known.has(key)) await this.#read(type.apiVersion);
    return this.#known.get(key);
  }

  async #read(apiVersion: string): Promise<void> {
    try {
      const path = `/${groupOf(apiVersion) ? 'apis' : 'api'}/${apiVersion}`;
      const { resources } = (await this.#client.getPath(path)) as ResourceList;
      for (const { name: plural, kind, namespaced } of resources) {
        if (plural.includes('/')) continue;
        this.#known.set(`${apiVersion} ${kind}`, { apiVersion, kind, plural, namespaced });
      }
    } catch (error) {
      if (!(error instanceof ApiError && error.code === 404)) throw error;
    }
  }
}
