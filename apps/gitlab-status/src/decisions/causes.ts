import type { BackendCheck, ComponentName, GitLabCondition } from '@keelson/api-gitlab';
import type { Dependency } from '../components.ts';
import type { Installation, InstalledComponent } from './installation.ts';
import { type Fault, ownFault } from './serving.ts';

export interface Evidence {
  readonly installation: Installation;
  readonly checks: readonly BackendCheck[];
  readonly migrations: GitLabCondition<'MigrationsComplete'>;
}

/** Why a component waits, if it does: the root cause, never its symptom. */
export function waitingCause(evidence: Evidence, component: InstalledComponent): Fault | undefined {
  const own = ownFault(evidence.installation, component);
  if (own?.intrinsic) return own;
  // Rails pods stay Ready through the outage of a backend. Any other pod is taken at its word.
  const dependencies = own || component.railsContainer ? (component.dependsOn ?? []) : [];
  const blamed = dependencies.map((dependency) => blame(evidence, dependency, own)).find(Boolean);
  return blamed ?? own ?? failedCheck(evidence, component);
}

/** Why others cannot use a component: it waits, or it is external and GitLab's check of it fails. */
export function outage(evidence: Evidence, name: ComponentName): Fault | undefined {
  const component = evidence.installation.components.find((each) => each.name === name);
  const cause = component && waitingCause(evidence, component);
  if (!cause) return undefined;
  // The check knows the names of the shards, and the workload why they are down.
  const messages = new Set([cause.message, failedCheck(evidence, component)?.message]);
  const message = [...messages].filter(Boolean).join('; ');
  return { reason: component.downReason ?? cause.reason, message };
}

function blame(evidence: Evidence, dependency: Dependency, own?: Fault): Fault | undefined {
  if (dependency !== 'Migrations') return outage(evidence, dependency);
  // Migrations explain only pods that do not serve: old pods outlive a failed upgrade.
  const { reason, message } = evidence.migrations;
  if (own && reason === 'MigrationsFailed') return { reason, message };
  if (own?.merelyWaiting && reason === 'MigrationsRunning') return { reason, message };
  return undefined;
}

function failedCheck({ checks }: Evidence, component: InstalledComponent): Fault | undefined {
  const check = checks.find(({ name }) => name === component.name);
  if (check?.result !== 'Failed' || !component.downReason) return undefined;
  const message = `GitLab's own ${component.name} check fails: ${check.message ?? ''}`;
  return { reason: component.downReason, message };
}
