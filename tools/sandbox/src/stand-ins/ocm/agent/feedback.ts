import type { ConditionRule, FeedbackRule, FeedbackValue, Manifest } from '@keelson/api-ocm';
import type { StatusCondition } from '@keelson/kube';
import { messageOf } from '@keelson/servers';
import { valuesAt } from './json-path.ts';

export type Condition = Pick<StatusCondition, 'type' | 'status' | 'reason' | 'message'>;

const statusOf = (type: string): string => `.status.conditions[?(@.type=="${type}")].status`;

const WELL_KNOWN_STATUS: Partial<Record<string, Record<string, string>>> = {
  Deployment: {
    ReadyReplicas: '.status.readyReplicas',
    Replicas: '.status.replicas',
    AvailableReplicas: '.status.availableReplicas',
  },
  DaemonSet: {
    NumberReady: '.status.numberReady',
    DesiredNumberScheduled: '.status.desiredNumberScheduled',
    NumberAvailable: '.status.numberAvailable',
  },
  Job: { JobComplete: statusOf('Complete'), JobSucceeded: '.status.succeeded' },
  Pod: { PodReady: statusOf('Ready'), PodPhase: '.status.phase' },
};

/** What the rules read from an object, and the StatusFeedbackSynced condition. */
export function readFeedback(
  object: Manifest,
  rules: readonly FeedbackRule[],
): { values: FeedbackValue[]; synced: Condition } {
  const values: FeedbackValue[] = [];
  const errors: string[] = [];
  for (const { type, jsonPaths = [] } of rules) {
    const known = WELL_KNOWN_STATUS[object.kind];
    if (type === 'WellKnownStatus' && !known) {
      errors.push(`cannot find the wellknown statuses for kind ${object.kind}`);
    }
    const wellKnown = Object.entries(known ?? {}).map(([name, path]) => ({ name, path }));
    for (const wanted of type === 'JSONPaths' ? jsonPaths : wellKnown) {
      try {
        const fieldValue = fieldAt(object, wanted);
        if (fieldValue) values.push({ name: wanted.name, fieldValue });
      } catch (error) {
        errors.push(`${wanted.name}: ${messageOf(error)}`);
      }
    }
  }
  const reason = values.length > 0 ? 'StatusFeedbackSynced' : 'NoStatusFeedbackSynced';
  const outcome: Omit<Condition, 'type'> =
    errors.length > 0
      ? { status: 'False', reason: 'StatusFeedbackSyncFailed', message: errors.join(', ') }
      : { status: 'True', reason, message: '' };
  return { values, synced: { type: 'StatusFeedbackSynced', ...outcome } };
}

function fieldAt(
  object: Manifest,
  { path, version }: { path: string; version?: string },
): FeedbackValue['fieldValue'] | undefined {
  if (version && object.apiVersion.split('/').at(-1) !== version) {
    throw new Error('the version of the path is not that of the resource');
  }
  // Of several matches, the agent reports the first.
  const [value] = valuesAt(object, path);
  if (value === undefined || value === null) return undefined;
  if (typeof value === 'string') return { type: 'String', string: value };
  if (typeof value === 'boolean') return { type: 'Boolean', boolean: value };
  if (Number.isInteger(value)) return { type: 'Integer', integer: value as number };
  throw new Error('the value is not a string, an integer or a boolean');
}

/** Only the well-known Complete rule is evaluated. As in OCM, it also holds after a failure. */
export function evaluate(object: Manifest, { condition: type, ...rule }: ConditionRule): Condition {
  if (rule.type !== 'WellKnownConditions' || type !== 'Complete') {
    const message = 'The stand-in evaluates no CEL';
    return { type, status: 'False', reason: 'ConditionRuleExpressionError', message };
  }
  const at = (path: string): unknown => valuesAt(object, path)[0];
  const finished =
    object.kind === 'Pod'
      ? at('.status.phase') === 'Succeeded' || at('.status.phase') === 'Failed'
      : object.kind === 'Job' &&
        [at(statusOf('Complete')), at(statusOf('Failed'))].includes('True');
  return {
    type,
    status: finished ? 'True' : 'False',
    reason: 'ConditionRuleEvaluated',
    message: finished ? `${object.kind} is finished` : `${object.kind} is not finished`,
  };
}
