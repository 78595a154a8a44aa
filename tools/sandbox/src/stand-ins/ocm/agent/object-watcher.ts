import type { ManifestWork } from '@keelson/api-ocm';
import { keyOf, type Kind, type Stored } from '@keelson/kube';
import { isAllowed, userOf } from '../access-review.ts';
import { AGENT_ACCOUNT } from '../rights.ts';
import { addressOf } from './apply-work.ts';
import { isWatched, settingFor } from './configs.ts';
import type { Address, ManagedObjects } from './managed-objects.ts';

type Work = Stored<ManifestWork>;

interface Followed {
  readonly work: Work;
  readonly objects: Set<string>;
  /** The real agent needs one watch for each resource in each namespace. */
  readonly watches: Set<string>;
}

/** The default of `--max-feedback-watch`. */
const MAX_WATCHES = 50;

/**
 * Tells which work's feedback has gone out of date. The real agent watches only the objects that a
 * work asks it to. `all` stands for polling the others quickly, which would keep a core busy.
 */
export class ObjectWatcher {
  readonly #objects: ManagedObjects;
  readonly #all: boolean;
  readonly #onChange: (work: Work) => void;
  readonly #watchedKinds = new Set<string>();
  readonly #followed = new Map<string, Followed>();

  constructor(objects: ManagedObjects, { all }: { all: boolean }, onChange: (work: Work) => void) {
    this.#objects = objects;
    this.#all = all;
    this.#onChange = onChange;
  }

  /** Follows the work's objects that have feedback or condition rules. */
  async follow(work: Work): Promise<void> {
    const followed: Followed = { work, objects: new Set(), watches: new Set() };
    this.#followed.set(work.metadata.name, followed);
    for (const { resourceMeta } of work.status?.resourceStatus?.manifests ?? []) {
      const address = addressOf(resourceMeta);
      const rules = ['feedbackRules', 'conditionRules'] as const;
      if (!address || !rules.some((rule) => settingFor(work.spec, address, rule))) continue;
      if (!this.#all && !(await this.#takeWatch(followed, address))) continue;
      const apiVersion = [address.group, address.version].filter(Boolean).join('/');
      const { kind = '' } = resourceMeta;
      followed.objects.add(`${kind} ${keyOf(this.#objects.refOf(address))}`);
      await this.#watch({ apiVersion, kind, plural: address.resource, namespaced: false });
    }
  }

  forget(work: Work): void {
    this.#followed.delete(work.metadata.name);
  }

  /** Says whether the real agent would watch this object. It falls back on polling in silence. */
  async #takeWatch({ work, watches }: Followed, address: Address): Promise<boolean> {
    if (!isWatched(work.spec, address)) return false;
    const { group, resource } = address;
    const { namespace } = this.#objects.refOf(address);
    const key = [group, resource, namespace].join('/');
    const open = new Set([...this.#followed.values()].flatMap((each) => [...each.watches]));
    if (open.add(key).size > MAX_WATCHES) return false;
    watches.add(key);
    const resourceAttributes = { verb: 'watch', group, resource, namespace };
    return isAllowed(this.#objects.cluster, { user: userOf(AGENT_ACCOUNT), resourceAttributes });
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
