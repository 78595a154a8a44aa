import type { Stored } from '@keelson/kube';
import type { RuntimeContext } from '@keelson/tasks';
import { isOwnedBy } from './decisions/ownership.ts';
import { policyGroupOf, type Policy } from './policy-groups.ts';
import type { Service } from './service.ts';
import { planKey } from './state.ts';

/** Gives the UIDs of those policies that are to gain a Certificate and are, in truth, deleted. */
export type FindDeletedOwners = (context: RuntimeContext) => Promise<Set<string>>;

/**
 * A Certificate may be missing because its policy is deleted and the watch has yet to say so. Each
 * one made for that policy would be issued, collected and made again, and one handed to it would be
 * collected. So only a new policy's first Certificates are made on the cache's word, which keeps a
 * first sync free of reads.
 */
export function deletedOwnerFinder({ cluster }: Service): FindDeletedOwners {
  const served = new WeakSet<Stored<Policy>>();
  return async (context) => {
    const deleted = new Set<string>();
    for (const { policy, wanted } of context.state.get(planKey).assessments) {
      const { metadata, status } = policy.object;
      const gained = wanted.filter(
        ({ existing }) => !existing || !isOwnedBy(existing, policy.object),
      );
      if (gained.length === 0) continue;
      const takesOver = gained.some(({ existing }) => existing);
      const isNew = !status?.conditions?.length && !takesOver && !served.has(policy.object);
      served.add(policy.object);
      if (isNew) continue;
      const live = await cluster.loader.live.get(
        policyGroupOf(policy.object).kind,
        metadata,
        context,
      );
      const isAlive = live?.metadata.uid === metadata.uid && !live.metadata.deletionTimestamp;
      if (!isAlive) deleted.add(metadata.uid);
    }
    return deleted;
  };
}
