import { readFile } from 'node:fs/promises';
import {
  type Client,
  findCondition,
  keyOf,
  type Kind,
  type KubeObject,
  type ObjectRef,
  type StatusCondition,
  type Stored,
} from '@keelson/kube';
import { type Check, eventually, type Passed, type WaitOptions } from '@keelson/servers';
import { dump, loadAll } from 'js-yaml';
import { Discovery } from './discovery.ts';
import { type Scope, selectorOf } from './selector.ts';

const MAX_SHOWN_CHARACTERS = 6000;

/** What a test, a stand-in or the demo does to a cluster as its administrator. */
export class Admin {
  readonly name: string;
  readonly client: Client;
  readonly discovery: Discovery;
  readonly #interruption: () => AbortSignal;

  constructor(name: string, client: Client, interruption: () => AbortSignal) {
    this.name = name;
    this.client = client;
    this.discovery = new Discovery(client);
    this.#interruption = interruption;
  }

  get<T extends KubeObject>(kind: Kind<T>, ref: ObjectRef): Promise<Stored<T> | undefined> {
    return this.client.get(kind, ref);
  }

  list<T extends KubeObject>(kind: Kind<T>, scope: Scope = {}): Promise<Stored<T>[]> {
    return this.client.list(kind, { namespace: scope.namespace, selector: selectorOf(scope) });
  }

  async create<T extends KubeObject>(object: T): Promise<Stored<T>> {
    return this.client.create(await this.#kindOf(object), object);
  }

  async update<T extends KubeObject>(object: T): Promise<Stored<T>> {
    return this.client.update(await this.#kindOf(object), object);
  }

  /** A forced server-side apply. */
  async apply<T extends KubeObject>(object: T): Promise<Stored<T>> {
    return this.client.apply(await this.#kindOf(object), object);
  }

  /** Applies each document in order. A given namespace replaces those in the file. */
  async applyFile(path: string, { namespace }: { namespace?: string } = {}): Promise<Stored[]> {
    const documents = loadAll(await readFile(path, 'utf8'), null, { filename: path });
    const stored: Stored[] = [];
    for (const object of documents.filter(Boolean) as KubeObject[]) {
      if ((await this.#kindOf(object)).namespaced) {
        object.metadata.namespace = namespace ?? object.metadata.namespace ?? 'default';
      }
      stored.push(await this.apply(object));
    }
    return stored;
  }

  /** A JSON merge patch. */
  patch<T extends KubeObject>(kind: Kind<T>, ref: ObjectRef, patch: object): Promise<Stored<T>> {
    return this.client.patch(kind, { namespace: ref.namespace, name: ref.name }, patch);
  }

  /** Given an object's metadata, it spares a newer object of the same name. */
  patchStatus<T extends KubeObject>(
    kind: Kind<T>,
    { namespace, name, uid }: ObjectRef & { readonly uid?: string },
    status: object,
  ): Promise<Stored<T>> {
    const patch = { metadata: { uid }, status };
    return this.client.patch(kind, { namespace, name, subresource: 'status' }, patch);
  }

  /** Succeeds if the object is already gone. */
  delete(kind: Kind, ref: ObjectRef): Promise<void> {
    return this.client.delete(kind, ref);
  }

  /** `eventually`, but it fails as soon as a service dies. */
  until<T>(description: string, check: Check<T>, options?: WaitOptions): Promise<Passed<T>> {
    return eventually(description, check, { signal: this.#interruption(), ...options });
  }

  /** Returns the object once it passes the test. Fails with the object as it last was. */
  waitFor<T extends KubeObject>(
    kind: Kind<T>,
    ref: ObjectRef,
    test: (object: Stored<T>) => unknown = () => true,
    options?: WaitOptions,
  ): Promise<Stored<T>> {
    return this.#waitFor(kind, ref, 'is as expected', test, options);
  }

  /** A condition that names the generation it was worked out from must name the current one. */
  waitForCondition<T extends KubeObject>(
    kind: Kind<T>,
    ref: ObjectRef,
    { type, status = 'True', reason }: { type: string; status?: string; reason?: string },
    options?: WaitOptions,
  ): Promise<Stored<T>> {
    const holds = (object: Stored & { status?: { conditions?: StatusCondition[] } }): boolean => {
      const { generation } = object.metadata;
      const found = findCondition(object.status?.conditions, type);
      return (
        found?.status === status &&
        found.reason === (reason ?? found.reason) &&
        (found.observedGeneration ?? generation) === generation
      );
    };
    const claim = `has ${type}=${status}${reason ? ` (${reason})` : ''}`;
    return this.#waitFor(kind, ref, claim, holds, options);
  }

  async waitForDeletion(kind: Kind, ref: ObjectRef, options?: WaitOptions): Promise<void> {
    const check = async (): Promise<true> => {
      const object = await this.get(kind, ref);
      if (object) throw new Error(`it is\n${shown(object)}`);
      return true;
    };
    await this.until(`${kind.kind} ${keyOf(ref)} on ${this.name} is gone`, check, options);
  }

  #waitFor<T extends KubeObject>(
    kind: Kind<T>,
    ref: ObjectRef,
    claim: string,
    test: (object: Stored<T>) => unknown,
    options: WaitOptions | undefined,
  ): Promise<Stored<T>> {
    const check = async (): Promise<{ object: Stored<T> }> => {
      const object = await this.get(kind, ref);
      if (!object) throw new Error('it does not exist');
      if (!(await test(object))) throw new Error(`it is\n${shown(object)}`);
      return { object };
    };
    const description = `${kind.kind} ${keyOf(ref)} on ${this.name} ${claim}`;
    return this.until(description, check, options).then(({ object }) => object);
  }

  async #kindOf<T extends KubeObject>(object: T): Promise<Kind<T>> {
    const kind = await this.discovery.find(object);
    if (kind) return kind as Kind<T>;
    throw new Error(`${this.name} serves no ${object.apiVersion} ${object.kind}: install its CRD.`);
  }
}

/** Status first, since a large spec would push it out of sight. A Secret's data is left out. */
function shown(object: Stored & { status?: unknown; spec?: unknown }): string {
  const { status, spec, metadata } = object;
  const lean = { status, metadata: { ...metadata, managedFields: undefined }, spec };
  return dump(lean, { skipInvalid: true, flowLevel: 3 }).slice(0, MAX_SHOWN_CHARACTERS);
}
