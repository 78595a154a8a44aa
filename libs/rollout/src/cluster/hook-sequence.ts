import { compareText } from '@keelson/manifestwork';
import type { Entry } from '../release/entry.ts';
import type { HookEvent } from '../release/hooks.ts';
import { deliverAlone } from './alone.ts';
import { together, type Delivery, type Progress } from './delivery.ts';

/** Runs an event's hooks by weight. Each waits for the ones before it, and a failure stops the rest. */
export function deliverHooks(delivery: Delivery, event: HookEvent): Progress {
  for (const batch of batchesOf(hooksFor(delivery, event))) {
    const progress = together(batch.map((entry) => deliverAlone(delivery, entry, event)));
    if (progress.obstacle) return progress;
  }
  return {};
}

function hooksFor({ entries, passed }: Delivery, event: HookEvent): Entry[] {
  return entries.filter(
    ({ hook, runsOnce }) => hook?.events.includes(event) && !(runsOnce && passed),
  );
}

/** Within a weight, what does not run goes first and together. The runs follow one by one, by name. */
function batchesOf(hooks: readonly Entry[]): Entry[][] {
  const weights = [...new Set(hooks.map(({ hook }) => hook?.weight ?? 0))].sort((a, b) => a - b);
  return weights.flatMap((weight) => {
    const peers = hooks.filter(({ hook }) => hook?.weight === weight);
    const runs = peers
      .filter(({ runsOnce }) => runsOnce)
      .sort((a, b) => compareText(a.manifest.metadata.name, b.manifest.metadata.name));
    return [peers.filter(({ runsOnce }) => !runsOnce), ...runs.map((run) => [run])];
  });
}
