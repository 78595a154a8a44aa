import type { ManifestWork } from '@keelson/api-ocm';
import { keyOf, type Kind, type Stored } from '@keelson/kube';
import { addressOf } from './apply-work.ts';
import { isWatched, settingFor } from './configs.ts';
import type { ManagedObjects } from './managed-objects.ts';

type Work = Stored<ManifestWork>;

/**
 * Tells which work's feedback has gone out of date. The real agent watches only the objects that a
 * work asks it to. `all` stands for polling the others quickly, which would keep a core busy.
 */
export class ObjectWatcher {
  readonly #objects: ManagedObjects;
  readonly #all: boolean;
  readonly #onChange: (work: Work) => void;
  readonly #watchedKinds = new Set<string>();
  readonly #followed = new Map<string, { work: Work; objects: Set<string> }>();

  constructor(objects: ManagedObjects, { all }: { all: boolean }, onChange: (work: Work) => void) {
    this.#objects = objects;
    this.#all = all;
    this.#onChange = onChange;
  }

  /** Follows the work's objects that have feedback or condition rules. */
  async follow(work: Work): Promise<void> {
    const objects = new Set<string>();
    this.#followed.set(work.metadata.name, { work, objects });
    for (const { resourceMeta } of work.status?.resourceStatus?.manifests ?? []) {
      const address = addressOf(resourceMeta);
      const rules = ['feedbackRules', 'conditionRules'] as const;
      if (!address || !rules.some((rule) => settingFor(work.spec, address, rule))) continue;
      if (!this.#all && !isWatched(work.spec, address)) continue;
      const apiVersion = [address.group, address.version].filter(Boolean).join('/');
      const { kind = '' } = resourceMeta;
      objects.add(`${kind} ${keyOf(this.#objects.refOf(address))}`);
      await this.#watch({ apiVersion, kind, plural: address.resource, namespaced: false });
    }
  }

  forget(work: Work): void {
    this.#followed.delete(work.metadata.name);
  }

  async #watch(kind: Kind): Promise<void> {
    const id = `${kind.apiVersion} ${kind.kind}`;
    if (this.#watchedKinds.has(id)) return;
    this.#watchedKinds.add(id);
    const changed = (object: Stored): void => {
      for (const { work, objects } of this.#followed.values()) {
        if (objects.has(`${kind.kind} ${keyOf(object)}`)) this.#onChange(work);
      }
    };
    // The real agent's watch ignores a deletion, which it finds only at its next poll.
    const onDelete = this.#all ? changed : undefined;
    await this.#objects.cluster.react('work-agent', kind, changed, { onDelete });
  }
}
