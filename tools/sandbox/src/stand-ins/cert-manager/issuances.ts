/** What a test can see and steer, on either back end. */
export interface CertManager {
  /** The name of the Certificate for each issuance in a namespace so far, in order. */
  issuances(namespace: string): string[];
  /** Issues nothing in a namespace, as with a slow CA, until the returned function is called. */
  hold(namespace: string): () => void;
  /** Fails each issuance in a namespace, until the returned function is called. */
  fail(namespace: string): () => void;
}

export const FAILURE = 'the CA is out of order';

/** How often a held issuance is looked at again. */
export const RETRY_MS = 200;

export class Issuances implements CertManager {
  readonly #issued = new Map<string, string[]>();
  readonly #fates = new Map<string, 'held' | 'failed'>();

  issuances(namespace: string): string[] {
    return this.#issued.get(namespace) ?? [];
  }

  hold(namespace: string): () => void {
    this.#fates.set(namespace, 'held');
    return () => this.#fates.delete(namespace);
  }

  fail(namespace: string): () => void {
    this.#fates.set(namespace, 'failed');
    return () => this.#fates.delete(namespace);
  }

  fateIn(namespace: string): 'held' | 'failed' | undefined {
    return this.#fates.get(namespace);
  }

  record({ namespace, name }: { namespace: string; name: string }): void {
    this.#issued.set(namespace, [...this.issuances(namespace), name]);
  }
}
