import {
  type BackendCheck,
  type ComponentStatus,
  type GitLab,
  type GitLabCondition,
  type GitLabStatus,
  MAX_UNKNOWN_WORKLOADS,
} from '@keelson/api-gitlab';
import { timestamp } from '@keelson/kube';
import { unknownChecks } from '../probe/answer.ts';
import { backendsCondition, gitalyCondition } from './backends.ts';
import type { BackgroundCondition } from './background-migrations.ts';
import { conditionList, isOurs } from './conditions.ts';
import { type Evidence, waitingCause } from './causes.ts';
import { type Installation, previousStatus } from './installation.ts';
import { earliestStart } from './pods.ts';
import { withRemovals } from './removals.ts';
import { progressingCondition } from './rollout.ts';
import { desiredReplicas, isShort, servingReplicas } from './serving.ts';
import { degradedCondition, initializedCondition, readyCondition } from './summary.ts';
import { positionOf, upgradeableCondition } from './upgrade.ts';
import { parseVersion } from './version.ts';

export interface Observed {
  readonly installation: Installation;
  readonly checks: readonly BackendCheck[];
  readonly background: BackgroundCondition;
  readonly tls?: GitLabCondition<'TLSReady'> | undefined;
}

/** The whole status. Given its own result and the same observation, it gives that result again. */
export function judge(gitlab: GitLab, observed: Observed, now: Date): GitLabStatus {
  const { checks, background, tls } = observed;
  const previous = previousStatus(gitlab, observed.installation);
  const position = positionOf(gitlab, observed.installation);
  const { running: version, migrations } = position;
  // What goes during an upgrade was dropped by the new chart.
  const installation = position.movingTo
    ? observed.installation
    : withRemovals(observed.installation, previous, checks);
  const evidence = { installation, checks, migrations };
  const ready = readyCondition(evidence);
  const conditions = [
    initializedCondition(installation),
    backendsCondition(evidence),
    gitalyCondition(evidence),
    migrations,
    background,
    progressingCondition(installation, { running: version, wanted: gitlab.spec?.version }),
    degradedCondition(evidence, background),
    upgradeableCondition(position, background, parseVersion(gitlab.spec?.version)),
    tls,
    ready,
  ].filter((condition) => condition !== undefined);
  return {
    observedGeneration: gitlab.metadata.generation,
    release: installation.release,
    ready: ready.status === 'True',
    ...(version && { version }),
    conditions: conditionList(gitlab, conditions, now),
    componentStatuses: componentStatuses(evidence, previous.componentStatuses, now),
    ...(installation.unknown.length > 0 && { unknownWorkloads: unknownWorkloads(installation) }),
    backendChecks: [...checks],
  };
}

/** The status while the workloads cannot be read. No condition stands, and the rest is as last seen. */
export function unobserved(gitlab: GitLab, why: string, now: Date): GitLabStatus {
  const message = `${why}; the version and the components are as last seen`;
  const others = (gitlab.status?.conditions ?? []).filter(
    (each) => isOurs(each) && each.type !== 'Ready',
  );
  const conditions = [...others, { type: 'Ready' }].map(
    ({ type }) => ({ type, status: 'Unknown', reason: 'ObservationFailed', message }) as const,
  );
  return {
    ...gitlab.status,
    observedGeneration: gitlab.metadata.generation,
    ready: false,
    conditions: conditionList(gitlab, conditions, now),
    backendChecks: unknownChecks('the workloads cannot be read'),
  };
}

function unknownWorkloads({ unknown }: Installation): GitLabStatus['unknownWorkloads'] {
  return unknown
    .toSorted((a, b) => Number(isShort(b)) - Number(isShort(a)))
    .slice(0, MAX_UNKNOWN_WORKLOADS)
    .map((workload) => ({
      kind: workload.object.kind,
      name: workload.object.metadata.name,
      serving: servingReplicas(workload),
      desired: desiredReplicas(workload),
    }));
}

function componentStatuses(
  evidence: Evidence,
  previous: readonly ComponentStatus[] | undefined,
  now: Date,
): ComponentStatus[] {
  return evidence.installation.components
    .filter(
      ({ need, workloads, removed = false }) =>
        need === 'Always' || workloads.length > 0 || removed,
    )
    .map((component) => {
      const { name, workloads } = component;
      const cause = waitingCause(evidence, component);
      if (cause) return { name, waiting: { reason: cause.reason, message: cause.message } };
      const startedAt =
        previous?.find((entry) => entry.name === name)?.running?.startedAt ??
        earliestStart(workloads.flatMap(({ pods }) => pods)) ??
        timestamp(now);
      return { name, running: { startedAt } };
    });
}
