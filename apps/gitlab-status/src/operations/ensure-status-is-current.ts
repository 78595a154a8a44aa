import { continueProcessing, operation, requeueAfter, type Task } from '@keelson/tasks';
import { judge } from '../decisions/status.ts';
import type { Service } from '../service.ts';
import {
  backgroundKey,
  checksKey,
  firstProbeKey,
  gitlabKey,
  installationKey,
  tlsKey,
} from '../state.ts';
import { writeStatus } from '../write-status.ts';

const FIRST_PROBE_HEAD_START_MS = 3000;

/**
 * Judges what was observed, and writes the status if it differs. A first probe gets a short head
 * start on turning ready, or an instance whose external backend is down would be ready for a moment.
 */
export function ensureStatusIsCurrent(service: Service): Task {
  return operation('ensureStatusIsCurrent', async (context) => {
    const { state } = context;
    const gitlab = state.get(gitlabKey);
    const observed = {
      installation: state.get(installationKey),
      checks: state.get(checksKey),
      background: state.get(backgroundKey),
      tls: state.find(tlsKey),
    };
    const status = judge(gitlab, observed, new Date());

    const probingSinceMs = state.find(firstProbeKey);
    if (probingSinceMs !== undefined && status.ready && !gitlab.status?.ready) {
      const leftMs = probingSinceMs + FIRST_PROBE_HEAD_START_MS - performance.now();
      if (leftMs > 0) return requeueAfter(leftMs);
    }
    await writeStatus(service, status, context);
    return continueProcessing();
  });
}
