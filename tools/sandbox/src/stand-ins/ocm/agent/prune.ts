import type { Address, ManagedObjects } from './managed-objects.ts';

/** An entry of an AppliedManifestWork's `appliedResources`. */
export type Tracked = Address & { uid?: string };

/**
 * Lets go of objects that have left a work. One that another work also owns only loses this owner;
 * one that this work alone owns is deleted, whatever else owns it. One failure stops no other.
 */
export async function letGo(
  objects: ManagedObjects,
  leaving: readonly Tracked[],
  ownerUid: string,
): Promise<{ terminating: Tracked[]; failed: boolean }> {
  const terminating: Tracked[] = [];
  let failed = false;
  for (const address of leaving) {
    try {
      const live = await objects.get(address);
      const owners = live?.metadata.ownerReferences ?? [];
      const others = owners.filter(({ uid }) => uid !== ownerUid);
      if (!live || others.length === owners.length) continue;
      if (others.some(({ kind }) => kind === 'AppliedManifestWork')) {
        await objects.setOwners(address, live, others);
      } else if (live.metadata.uid === address.uid) {
        if (!live.metadata.deletionTimestamp) await objects.delete(address, live.metadata.uid);
        terminating.push(address);
      }
    } catch {
      // The real agent only logs it: nothing reaches the hub.
      failed = true;
    }
  }
  return { terminating, failed };
}
