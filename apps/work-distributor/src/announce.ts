import type { ClusterStatus, WorkBundle } from '@keelson/api-keelson';
import type { Description } from '@keelson/bus';
import { findCondition, isConditionTrue } from '@keelson/kube';
import { GATE_NOT_READY, GATE_UNREACHABLE } from './gates.ts';

/**
 * Anyone on the bus can read this, while a status message may quote a manifest or a pipeline's
 * output. So the message is put together from reasons, names and what gates have said on the bus.
 */
export function describeBundle({ metadata, status }: WorkBundle): Description | undefined {
  const ready = findCondition(status?.conditions, 'Ready');
  if (!status || !ready) return undefined;
  const rows = status.clusters ?? [];
  const notable = NOTABLE.map((state) => rows.find((row) => row.state === state)).find(Boolean);
  const tally = `${status.counts?.ready ?? 0} of ${status.counts?.total ?? 0} clusters ready`;
  const stalled = isConditionTrue(status.conditions, 'Stalled');
  // Until the operator has seen the new spec, Ready speaks of the old one.
  const done = ready.status === 'True' && status.observedGeneration === metadata.generation;
  return {
    health: stalled ? 'Failing' : done ? 'Ready' : 'Progressing',
    reason: ready.status === 'True' && !done ? 'Progressing' : ready.reason,
    message: notable ? `${tally}; ${describeCluster(notable)}` : tally,
    conditions: status.conditions?.map(({ type, status, reason }) => ({
      type,
      status,
      reason,
      message: '',
    })),
    details: {
      ...(status.revision && { revision: status.revision }),
      ...(status.progress && { clusters: status.progress }),
    },
  };
}

const NOTABLE = ['Failed', 'Progressing', 'Soaking', 'Held', 'Deselected', 'Removing', 'Deferred'];

function describeCluster({ name, state, reason, message }: ClusterStatus): string {
  const aboutGate = reason === GATE_NOT_READY || reason === GATE_UNREACHABLE;
  if (aboutGate && message) return `${name}: ${message}`;
  return `${name}: ${state}${reason && reason !== state ? ` (${reason})` : ''}`;
}
