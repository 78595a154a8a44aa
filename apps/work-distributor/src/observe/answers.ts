import type { Answer } from '@keelson/rollout';

/** The last answer from each cluster to one kind of call, and the calls that are on their way. */
export class Answers<Result> {
  readonly #answers = new Map<string, Answer<Result>>();
  readonly #asking = new Map<string, { readonly about: string }>();

  get(cluster: string): Answer<Result> | undefined {
    return this.#answers.get(cluster);
  }

  /** Resolves with whether there is a new answer. A call that is on its way is not made twice. */
  async ask(cluster: string, about: string, send: () => Promise<Result>): Promise<boolean> {
    if (this.#asking.get(cluster)?.about === about) return false;
    const call = { about };
    this.#asking.set(cluster, call);
    const askedAtMs = Date.now();
    const result = await send();
    if (this.#asking.get(cluster) !== call) return false;
    this.#asking.delete(cluster);
    this.#answers.set(cluster, { about, askedAtMs, answeredAtMs: Date.now(), result });
    return true;
  }

  /** An answer that is on its way is not kept either. */
  forget(cluster: string): void {
    this.#answers.delete(cluster);
    this.#asking.delete(cluster);
  }
}
