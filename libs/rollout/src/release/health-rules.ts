import type { HealthCheck } from '@keelson/api-keelson';
import { groupOf } from '@keelson/kube';
import { CRD, type Feedback } from '@keelson/manifestwork';

export interface Fault {
  /** It will not come right by waiting. */
  readonly failed?: boolean;
  readonly message: string;
}

/** The fields to ask the agent for, by JSONPath, and what is wrong going by their values. */
export interface HealthRule {
  readonly paths: Readonly<Record<string, string>>;
  judge(values: Feedback): Fault | undefined;
}

const condition = (type: string, field: string): string =>
  `.status.conditions[?(@.type=="${type}")].${field}`;

const generations = { generation: '.metadata.generation', observed: '.status.observedGeneration' };

function unobserved({ generation, observed }: Feedback): Fault | undefined {
  return Number(observed ?? 0) < Number(generation ?? 1)
    ? { message: 'its controller has not seen the change yet' }
    : undefined;
}

function shortOf(have: Feedback[string], want: Feedback[string], what: string): Fault | undefined {
  const [count, total] = [Number(have ?? 0), Number(want ?? 0)];
  return count < total ? { message: `${count} of ${total} ${what}` } : undefined;
}

const deployment: HealthRule = {
  paths: {
    ...generations,
    wanted: '.spec.replicas',
    total: '.status.replicas',
    updated: '.status.updatedReplicas',
    available: '.status.availableReplicas',
    progress: condition('Progressing', 'reason'),
  },
  judge: (values) =>
    unobserved(values) ??
    (values.progress === 'ProgressDeadlineExceeded'
      ? { failed: true, message: 'its rollout exceeded its progress deadline' }
      : undefined) ??
    shortOf(values.updated, values.wanted, 'replicas are updated') ??
    shortOf(values.updated, values.total, 'running replicas are updated') ??
    shortOf(values.available, values.wanted, 'replicas are available'),
};

const statefulSet: HealthRule = {
  paths: {
    ...generations,
    wanted: '.spec.replicas',
    updated: '.status.updatedReplicas',
    ready: '.status.readyReplicas',
    strategy: '.spec.updateStrategy.type',
    partition: '.spec.updateStrategy.rollingUpdate.partition',
  },
  judge(values) {
    const { wanted = 0, partition = 0, strategy } = values;
    const toUpdate = strategy === 'OnDelete' ? 0 : Number(wanted) - Number(partition);
    return (
      unobserved(values) ??
      shortOf(values.updated, toUpdate, 'replicas are updated') ??
      shortOf(values.ready, wanted, 'replicas are ready')
    );
  },
};

const daemonSet: HealthRule = {
  paths: {
    ...generations,
    wanted: '.status.desiredNumberScheduled',
    updated: '.status.updatedNumberScheduled',
    available: '.status.numberAvailable',
    strategy: '.spec.updateStrategy.type',
  },
  judge: (values) =>
    unobserved(values) ??
    shortOf(
      values.updated,
      values.strategy === 'OnDelete' ? 0 : values.wanted,
      'pods are updated',
    ) ??
    shortOf(values.available, values.wanted, 'pods are available'),
};

const job: HealthRule = {
  paths: {
    complete: condition('Complete', 'status'),
    failed: condition('Failed', 'status'),
    message: condition('Failed', 'message'),
  },
  judge({ complete, failed, message }) {
    if (failed === 'True') return { failed: true, message: String(message ?? 'it failed') };
    return complete === 'True' ? undefined : { message: 'it has not finished' };
  },
};

/** Only for a Pod that is a Helm hook, and so is meant to end. */
export const hookPod: HealthRule = {
  paths: { phase: '.status.phase' },
  judge({ phase }) {
    if (phase === 'Failed') return { failed: true, message: 'it failed' };
    return phase === 'Succeeded' ? undefined : { message: 'it has not finished' };
  },
};

const definition: HealthRule = {
  paths: {
    established: condition('Established', 'status'),
    accepted: condition('NamesAccepted', 'status'),
    message: condition('NamesAccepted', 'message'),
  },
  judge({ established, accepted, message }) {
    if (accepted === 'False')
      return { failed: true, message: String(message ?? 'its names are taken') };
    return established === 'True' ? undefined : { message: 'it is not established' };
  },
};

function byCondition(type: string): HealthRule {
  return {
    paths: {
      ...generations,
      conditionObserved: condition(type, 'observedGeneration'),
      status: condition(type, 'status'),
      message: condition(type, 'message'),
    },
    judge({ generation, observed, conditionObserved = observed, status, message }) {
      // Not every controller says which generation it has seen.
      const stale =
        conditionObserved !== undefined && unobserved({ generation, observed: conditionObserved });
      if (stale) return stale;
      if (status === 'True') return undefined;
      return { message: `${type} is ${status ?? 'not reported'}${message ? `: ${message}` : ''}` };
    },
  };
}

export const JOB = 'batch/Job';

/** By `group/kind`. A bundle's own check replaces a built-in one, except for Jobs. */
export function healthRulesFor(checks: readonly HealthCheck[]): Map<string, HealthRule> {
  return new Map([
    ['apps/Deployment', deployment],
    ['apps/StatefulSet', statefulSet],
    ['apps/DaemonSet', daemonSet],
    [CRD, definition],
    ...checks.map(
      (check) =>
        [`${groupOf(check.apiVersion)}/${check.kind}`, byCondition(check.condition)] as const,
    ),
    [JOB, job],
  ]);
}
