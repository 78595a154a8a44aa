import { busFlags } from '@keelson/bus';
import { flag, type FlagValues } from '@keelson/operator';
import { DEFAULT_MANIFEST_LIMIT } from '@keelson/rollout';

function parseExecutor(text: string): string {
  if (/^[a-z0-9][-a-z0-9]*\/[a-z0-9][-a-z0-9.]*$/.test(text)) return text;
  throw new Error('a ServiceAccount as <namespace>/<name>');
}

export const flags = {
  manifestLimit: flag.integer(
    "The most bytes of manifests in one ManifestWork, as the hub's webhook enforces it",
    DEFAULT_MANIFEST_LIMIT,
    { min: 1024 },
  ),
  allowedExecutor: flag.list(
    'A ServiceAccount, as <namespace>/<name>. Given any, every bundle must name one as its executor',
    parseExecutor,
  ),
  removalGracePeriod: flag.duration(
    'How long a cluster must stay deselected before it loses a bundle',
    '1m',
  ),
  ...busFlags,
};

export type Settings = FlagValues<typeof flags>;
