import type { ClusterStatus } from '@keelson/api-keelson';
import { digest, isTerminating } from '@keelson/manifestwork';
import { hasWrites } from './cluster-step.ts';
import type { Pass } from './state.ts';

const DIGEST_DIGITS = 8;

/** An older revision may be gone from the sources, so its works are known only by their digest. */
export function hasDrifted(pass: Pass, row: ClusterStatus): boolean {
  return row.digest !== undefined && row.digest !== digestOfWorks(pass, row.name);
}

/** Taken when a cluster's works have come to rest, and dropped before we change them ourselves. */
export function digestToStore(pass: Pass, row: ClusterStatus): string | undefined {
  const step = pass.memory.of(row.name).step?.result;
  if (!step || step.state === 'Held') return row.digest;
  if (hasWrites(step)) return pass.pause ? row.digest : undefined;
  return step.state === 'Progressing' ? row.digest : digestOfWorks(pass, row.name);
}

function digestOfWorks({ works }: Pass, cluster: string): string {
  const live = (works.get(cluster) ?? []).filter((work) => !isTerminating(work));
  const specs = live.map(({ metadata, specHash }) => `${metadata.name}:${specHash}`);
  return digest(specs.sort()).slice(0, DIGEST_DIGITS);
}
