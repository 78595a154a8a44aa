import {
  type BackendCheck,
  type ComponentStatus,
  type GitLab,
  type GitLabCondition,
  type GitLabStatus,
} from '@keelson/api-gitlab';
import { setCondition, type StatusCondition, timestamp } from '@keelson/kube';
import { backendsCondition, gitalyCondition } from './backends.ts';
import { type Evidence, waitingCause } from './causes.ts';
import type { Installation } from './installation.ts';
import { migrationsCondition } from './migrations.ts';
import { earliestStart } from './pods.ts';
import { progressingCondition } from './rollout.ts';
import { degradedCondition, initializedCondition, readyCondition } from './summary.ts';
import { runningVersion } from './version.ts';

export interface Observed {
  readonly installation: Installation;
  readonly checks: readonly BackendCheck[];
  readonly tls?: GitLabCondition<'TLSReady'> | undefined;
}

/** The whole status. Given its own result and the same observation, it gives that result again. */
export function judge(gitlab: GitLab, observed: Observed, now: Date): GitLabStatus {
  const { installation, checks, tls } = observed;
  const evidence = { installation, checks, migrations: migrationsCondition(installation) };
  const initialized = initializedCondition(installation);
  const ready = readyCondition(evidence);
  const lastVersion = initialized.status === 'True' ? gitlab.status?.version : undefined;
  const version = runningVersion(installation, lastVersion);
  const conditions = [
    initialized,
    backendsCondition(evidence),
    gitalyCondition(evidence),
    evidence.migrations,
    progressingCondition(installation, { running: version, wanted: gitlab.spec?.version }),
    degradedCondition(evidence),
    tls,
    ready,
  ].filter((condition) => condition !== undefined);
  return {
    observedGeneration: gitlab.metadata.generation,
    ready: ready.status === 'True',
    ...(version && { version }),
    conditions: conditions.flatMap((condition) => timed(gitlab, condition, now)),
    componentStatuses: componentStatuses(evidence, gitlab.status?.componentStatuses, now),
    backendChecks: [...checks],
  };
}

/** The status while the workloads cannot be read: not ready, and otherwise as last seen. */
export function unobserved(gitlab: GitLab, why: string, now: Date): GitLabStatus {
  const message = `${why}; the rest of this status is as last seen`;
  const others = gitlab.status?.conditions?.filter(({ type }) => type !== 'Ready') ?? [];
  const ready = { type: 'Ready', status: 'Unknown', reason: 'ObservationFailed', message } as const;
  return {
    ...gitlab.status,
    observedGeneration: gitlab.metadata.generation,
    ready: false,
    conditions: [...others, ...timed(gitlab, ready, now)],
  };
}

function timed(gitlab: GitLab, condition: GitLabCondition, now: Date): StatusCondition[] {
  const previous = gitlab.status?.conditions?.filter(({ type }) => type === condition.type);
  const observedGeneration = gitlab.metadata.generation;
  return setCondition(previous, { ...condition, observedGeneration }, now);
}

function componentStatuses(
  evidence: Evidence,
  previous: readonly ComponentStatus[] | undefined,
  now: Date,
): ComponentStatus[] {
  return evidence.installation.components
    .filter(({ need, workloads }) => need === 'Always' || workloads.length > 0)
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
