import type { Certificate } from '@keelson/api-cert-manager';
import { durationMs } from '@keelson/api-schema';
import { timestamp } from '@keelson/kube';
import { covers } from './hostnames.ts';

// On the Certificate, so that a restart shortens no wait.
const CHANGED_AT = 'keelson.dev/names-changed-at';
const CHANGES = 'keelson.dev/names-changes';

// Waits of 1, 4, 16 and 64 minutes and then 4 hours allow at most 47 issuances in any week.
// Let's Encrypt allows 50 for a registered domain.
const FIRST_DELAY_MS = 60_000;
const GROWTH = 4;
const DEFAULT_MAX_DELAY_MS = 4 * 3_600_000;
const QUIET_MS = 24 * 3_600_000;

export interface Names {
  readonly dnsNames: string[];
  /** To be written with a change of names. */
  readonly stamp?: Readonly<Record<string, string>>;
  /** A change that waits for its batch, and the names that have no certificate until then. */
  readonly pending?: { readonly dueMs: number; readonly names: readonly string[] };
}

interface Request {
  readonly hostnames: string[];
  /** Those that listeners themselves have. A new one of these waits for nothing. */
  readonly fixed: readonly string[];
  readonly maxDelay: string | undefined;
}

/** The names that a Certificate should have now, when some of them come from routes. */
export function batchedNames(
  { hostnames, fixed, maxDelay }: Request,
  existing: Certificate | undefined,
  nowMs: number,
): Names {
  const current = existing?.spec.dnsNames ?? [];
  if (current.toSorted().join() === hostnames.toSorted().join()) return { dnsNames: hostnames };

  const annotations = existing?.metadata.annotations ?? {};
  const changedMs = Date.parse(annotations[CHANGED_AT] ?? '');
  const changes = nowMs - changedMs < QUIET_MS ? Number(annotations[CHANGES]) || 1 : 0;
  const maxMs = durationMs(maxDelay ?? '') ?? DEFAULT_MAX_DELAY_MS;
  const delayMs = Math.min(FIRST_DELAY_MS * GROWTH ** (changes - 1), maxMs);
  // With no names left the Certificate is deleted, and the count of its changes goes with it.
  const dueMs = changedMs + (hostnames.length > 0 ? delayMs : QUIET_MS);
  if (changes > 0 && nowMs < dueMs && fixed.every((name) => covers(current, name))) {
    const names = hostnames.filter((name) => !covers(current, name));
    return { dnsNames: current, pending: { dueMs, names } };
  }
  const stamp = { [CHANGED_AT]: timestamp(new Date(nowMs)), [CHANGES]: String(changes + 1) };
  return { dnsNames: hostnames, stamp };
}
