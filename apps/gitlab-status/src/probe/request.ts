import type { BackendCheck } from '@keelson/api-gitlab';
import { type Deadline, withTimeout } from '../deadline.ts';
import { type Get, MAX_BODY_BYTES, withClient } from '../http.ts';
import { NO_ANSWER_IN_TIME, readAnswer, unknownChecks } from './answer.ts';

export interface ProbeResult {
  readonly checks: readonly BackendCheck[];
  /** `Silent`: a pod took the request and did not finish its answer in time. */
  readonly outcome: 'Answered' | 'Silent' | 'Unreachable';
}

/** A pod stays Ready for a while after its node has died, and must not use up the others' time. */
const CONNECT_TIMEOUT_MS = 2000;

/** As for the kubelet: no certificate names a pod's IP, and nothing secret is sent. */
const UNVERIFIED = { tls: { rejectUnauthorized: false } };

/** Asks the first pod that can be reached, with one deadline for all. Throws only when aborted. */
export function probe(urls: readonly string[], options: Deadline): Promise<ProbeResult> {
  return withTimeout(options, (deadline) =>
    withClient(UNVERIFIED, (get) => askInTurn(get, urls, deadline)),
  );
}

async function askInTurn(
  get: Get,
  urls: readonly string[],
  deadline: AbortSignal,
): Promise<ProbeResult> {
  for (const url of urls) {
    const connectTimeoutMs = url === urls.at(-1) ? undefined : CONNECT_TIMEOUT_MS;
    const reply = await get(url, { signal: deadline, connectTimeoutMs });
    if (reply.outcome === 'Answered') {
      return { outcome: 'Answered', checks: readAnswer(reply.status, reply.body) };
    }
    if (reply.outcome === 'TooLarge') {
      const message = `the readiness endpoint sends more than ${MAX_BODY_BYTES / 1024} KiB`;
      return { outcome: 'Answered', checks: unknownChecks(message) };
    }
    if (!deadline.aborted) continue;
    if (reply.connected) return { outcome: 'Silent', checks: unknownChecks(NO_ANSWER_IN_TIME) };
    break;
  }
  const message =
    'no webservice pod can be reached; check that no NetworkPolicy blocks gitlab-status';
  return { outcome: 'Unreachable', checks: unknownChecks(message) };
}
