import type { ReadinessGate, UpgradeCheck } from '@keelson/api-keelson';
import type { CallError, GateReadiness, UpgradeAnswer } from '@keelson/bus';
import { GATE_NOT_READY, GATE_UNREACHABLE, UPGRADE_NOT_READY, UPGRADE_REFUSED } from './cause.ts';
import type { Reply } from './facts.ts';

/** What gitlab-status says, or a call fails with, that no waiting mends. */
const NEEDS_PERSON = new Set([
  'RequiredStopSkipped',
  'Downgrade',
  'MigrationsFailed',
  'BackgroundMigrationsFailed',
  'NoToken',
  'NotFound',
  'NotWatched',
  'BusNotConfigured',
  'Refused',
  'Invalid',
]);

export function describeGate({
  kind,
  namespace,
  name,
}: Record<keyof ReadinessGate, string>): string {
  return `${kind} ${namespace}/${name}`;
}

export function gateReply(gate: ReadinessGate, answer: GateReadiness | CallError): Reply {
  if (answer instanceof Error) {
    const message = `Cannot ask about ${describeGate(gate)}: ${answer.message}`;
    return { says: 'Unknown', reason: GATE_UNREACHABLE, message };
  }
  if (answer.passed) return { says: 'Yes' };
  const message = `Waiting for ${describeGate(gate)}: ${answer.reason}: ${answer.message}`;
  return { says: 'No', reason: GATE_NOT_READY, message };
}

export function upgradeReply(
  check: Required<UpgradeCheck>,
  answer: UpgradeAnswer | CallError,
): Reply {
  const reason = NEEDS_PERSON.has(answer.reason) ? UPGRADE_REFUSED : UPGRADE_NOT_READY;
  const subject = describeGate(check);
  if (answer instanceof Error) {
    const message = `Cannot ask whether ${subject} may go to ${check.version}: ${answer.message}`;
    return { says: 'Unknown', reason, message };
  }
  if (answer.allowed) return { says: 'Yes' };
  const message = `${subject} may not go to ${check.version}: ${answer.reason}: ${answer.message}`;
  return { says: 'No', reason, message };
}

/** Only a yes from all is a yes. */
export function together(replies: readonly Reply[]): Reply {
  return (
    replies.find(({ says }) => says === 'No') ??
    replies.find(({ says }) => says === 'Unknown') ?? { says: 'Yes' }
  );
}
