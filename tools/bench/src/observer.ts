import { setTimeout as delay } from 'node:timers/promises';
import type { Kind, KubeObject, Stored } from '@keelson/kube';
import { eventually, follow, RawApi, type WatchEvent } from '@keelson/servers';
import { pathOf, type SandboxCluster } from '@keelson/testing';

export const METADATA_ONLY = 'application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1';
const TIMEOUT_MS = 30 * 60_000;
const QUIET_MS = 750;

type Test<T> = (object: Stored<T & KubeObject>, type: WatchEvent<T>['type']) => unknown;

/** Watches one kind, to tell the moment at which something came true. Nothing is polled. */
export class Observer<T extends KubeObject> {
  readonly #cluster: SandboxCluster;
  readonly #listeners = new Set<Test<T>>();
  readonly #ended = new AbortController();
  #lastEventAt = 0;

  /** `metadataOnly` spares this process the parsing of large objects. */
  static async start<T extends KubeObject>(
    cluster: SandboxCluster,
    kind: Kind<T>,
    { metadataOnly = false } = {},
  ): Promise<Observer<T>> {
    const { url: server, ca, adminToken: token, api } = cluster.plane;
    const observer = new Observer<T>(cluster);
    const { metadata } = await api.get<Stored>(`${pathOf(kind)}?limit=1`);
    const client = new RawApi({
      server,
      ca,
      token,
      accept: metadataOnly ? METADATA_ONLY : undefined,
    });
    const stop = await follow<Stored<T>>(
      client,
      { path: pathOf(kind), resourceVersion: metadata.resourceVersion },
      ({ object, type }) => {
        observer.#lastEventAt = performance.now();
        for (const listener of observer.#listeners) listener(object, type);
      },
      (error) => observer.fail(error),
    );
    cluster.onStop(stop);
    return observer;
  }

  private constructor(cluster: SandboxCluster) {
    this.#cluster = cluster;
  }

  /** Ends every wait, present and future. */
  fail(cause: unknown): void {
    this.#ended.abort(cause);
  }

  each(listener: Test<T>): void {
    this.#listeners.add(listener);
  }

  /** The moment at which `count` different objects have passed the test, from now on. */
  async when(description: string, test: Test<T>, count = 1, signal?: AbortSignal): Promise<number> {
    const passed = new Set<string>();
    const moment = new Promise<number>((resolve) => {
      const listener: Test<T> = (object, type) => {
        if (!test(object, type) || passed.add(object.metadata.uid).size < count) return;
        this.#listeners.delete(listener);
        resolve(performance.now());
      };
      this.#listeners.add(listener);
    });
    const signals = [this.#ended.signal, this.#cluster.watchdog.signal, signal ?? []].flat();
    return eventually(description, () => moment, {
      timeoutMs: TIMEOUT_MS,
      signal: AbortSignal.any(signals),
    });
  }

  /** Waits until events stop, and gives the moment of the last one. */
  async quiet(): Promise<number> {
    while (performance.now() - this.#lastEventAt < QUIET_MS) await delay(QUIET_MS / 3);
    return this.#lastEventAt;
  }
}

/** Milliseconds from the start of `cause` to the latest of the moments that it brings about. */
export async function timeUntil(
  moments: readonly Promise<number>[],
  cause: () => Promise<unknown>,
): Promise<number> {
  const start = performance.now();
  const [ends] = await Promise.all([Promise.all(moments), cause()]);
  return Math.max(...ends) - start;
}
