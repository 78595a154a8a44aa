import type { Manifest } from '@keelson/api-ocm';
import type { LocatedManifest } from '@keelson/manifests';
import { digest, idOf } from '@keelson/manifestwork';
import { isRun } from './entry.ts';
import { type Hook, hookOf, PRE_EVENTS } from './hooks.ts';

/**
 * Gives each manifest its hook. A chart may define an account twice: as a hook, so that a Job has it
 * in time, and plainly, so that the release owns it. The two become one object, which comes early
 * and stays. Twins that differ beyond their metadata are both left in, to be refused.
 */
export function withTwinsMerged(
  found: readonly LocatedManifest[],
): (LocatedManifest & { hook: Hook | undefined })[] {
  const all = found.map((each) => ({ ...each, hook: hookOf(each.manifest) }));
  const plain = new Map(all.filter(({ hook }) => !hook).map((it) => [idOf(it.manifest), it]));
  return all.filter(({ manifest, hook }) => {
    const twin = hook && !isRun(manifest) ? plain.get(idOf(manifest)) : undefined;
    if (!hook || !twin || twin.manifest === manifest) return true;
    if (contentOf(twin.manifest) !== contentOf(manifest)) return true;
    if (hook.events.some((event) => PRE_EVENTS.includes(event))) {
      twin.hook = { events: PRE_EVENTS, weight: hook.weight, deleteOn: [] };
    }
    return false;
  });
}

function contentOf({ metadata, ...content }: Manifest): string {
  return digest(content);
}
