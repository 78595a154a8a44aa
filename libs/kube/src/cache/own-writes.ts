import { keyOf, type Stored } from '../objects/object.ts';
import type { WatchEvent } from '../http/watch-stream.ts';

interface Expectation {
  /** Of our write; for a deletion, the last that we knew. */
  readonly version: string;
  readonly goneUid?: string;
}

/** Versions are decimal numbers that can outgrow a double. */
export function isNewer(version: string, than: string): boolean {
  return version.length === than.length ? version > than : version.length > than.length;
}

/** Our writes that a watch has not caught up with, so that its older news cannot undo them. */
export class OwnWrites {
  readonly #expected = new Map<string, Expectation>();

  /** False if a later write of ours has already overtaken this one. */
  expectVersion({ metadata }: Stored): boolean {
    const key = keyOf(metadata);
    if (this.isAheadOf(key, metadata.resourceVersion, metadata.uid)) return false;
    this.#expected.set(key, { version: metadata.resourceVersion });
    return true;
  }

  expectGone({ metadata }: Stored): void {
    this.#expected.set(keyOf(metadata), {
      version: metadata.resourceVersion,
      goneUid: metadata.uid,
    });
  }

  /** True if the event is news; false if it is our own write, or older. */
  admit({ type, object: { metadata } }: WatchEvent): boolean {
    const key = keyOf(metadata);
    const expected = this.#expected.get(key);
    if (!expected) return true;
    if (metadata.uid === expected.goneUid) {
      if (type === 'DELETED') this.#expected.delete(key);
      return false;
    }
    if (isNewer(expected.version, metadata.resourceVersion)) return false;
    this.#expected.delete(key);
    return type === 'DELETED' || metadata.resourceVersion !== expected.version;
  }

  /** Whether we know better than a reading of the key at that version, which found that UID. */
  isAheadOf(key: string, version: string, uid: string | undefined): boolean {
    const expected = this.#expected.get(key);
    if (!expected) return false;
    return isNewer(expected.version, version) || (uid !== undefined && uid === expected.goneUid);
  }

  /** Forgets the writes that a list already shows. */
  settle(listed: ReadonlyMap<string, Stored | undefined>, version: string): void {
    for (const key of this.#expected.keys()) {
      if (!this.isAheadOf(key, version, listed.get(key)?.metadata.uid)) this.#expected.delete(key);
    }
  }

  has(key: string): boolean {
    return this.#expected.has(key);
  }

  clear(): void {
    this.#expected.clear();
  }
}
