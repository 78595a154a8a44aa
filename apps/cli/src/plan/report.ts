import type { ManifestWork } from '@keelson/api-ocm';
import { describeId, summarize } from '@keelson/manifestwork';
import type { Rehearsal } from '@keelson/rollout';
import { changesOf, type Change } from './changes.ts';

const ACTIONS: Change['action'][] = ['add', 'change', 'move', 'replace', 'remove', 'keep'];

/** One cluster's plan as lines of text: how it packs, what changes, and the totals. */
export function planLines(
  before: readonly ManifestWork[],
  rehearsal: Rehearsal,
  limit: number,
): string[] {
  if (rehearsal.hold) return [`Held (${rehearsal.hold.reason}): ${rehearsal.hold.message}`];
  const changes = changesOf(before, rehearsal);
  const totals = ACTIONS.map((action) => ({
    action,
    count: changes.filter((change) => change.action === action).length,
  })).filter(({ count }) => count > 0);
  return [
    ...workLines(before, rehearsal.works, limit),
    ...changes.map(
      ({ action, id, detail }) =>
        `${action.padEnd(8)} ${describeId(id)}${detail ? ` (${detail})` : ''}`,
    ),
    totals.length > 0
      ? `${totals.map(({ action, count }) => `${count} to ${action}`).join(', ')}.`
      : 'No object changes.',
  ];
}

function workLines(
  before: readonly ManifestWork[],
  after: readonly ManifestWork[],
  limit: number,
): string[] {
  const oldSpecs = new Map(before.map((work) => [work.metadata.name, summarize(work).specHash]));
  const works = after.map(summarize);
  const width = Math.max(...works.map(({ metadata }) => metadata.name.length));
  return works
    .sort((a, b) => a.metadata.name.localeCompare(b.metadata.name, 'en', { numeric: true }))
    .map(({ metadata: { name }, manifests, specHash }) => {
      const bytes = manifests.reduce((sum, { size }) => sum + size, 0);
      const old = oldSpecs.get(name);
      const state = old === undefined ? 'new' : old === specHash ? 'unchanged' : 'rewritten';
      const count = `${manifests.length} manifest${manifests.length === 1 ? '' : 's'}`;
      const fill = Math.round((100 * bytes) / limit);
      return `work     ${name.padEnd(width)}  ${state}: ${count}, ${bytes} bytes (${fill}%)`;
    });
}
