import {
  CONFIRM_REMOVAL_ANNOTATION,
  RETRY_ANNOTATION,
  type WorkBundle,
  type WorkBundleStatus,
} from '@keelson/api-keelson';
import type { Hold } from '../cluster/row/cause.ts';
import type { Answer, Terms } from '../cluster/row/facts.ts';
import { triedSinceGood, withRevision } from './history.ts';
import { judgePreflight, type PreflightCall, type PreflightReply } from './preflight.ts';
import { type Strategy, strategyOf } from './strategy.ts';
import type { Gap } from './targets.ts';

export const SUSPENDED: Hold = {
  state: 'Reconciling',
  reason: 'Suspended',
  message: 'No cluster changes while spec.suspend is true',
};

/** All that deciding needs of a bundle. When any of it changes, every cluster is looked at again. */
export interface Rollout extends Terms, Strategy {
  /** The revision has made the bundle Ready, now or earlier. */
  readonly proven: boolean;
  /** False while a Placement is rewriting its decisions. */
  readonly settled: boolean;
  readonly gap: Gap | undefined;
  readonly maxRemovals: number;
  /** The value of the annotation that would allow them now. */
  readonly confirmWith: string;
  /** A person has just allowed the removals that are pending. */
  readonly confirmed: boolean;
}

/** What is known about a bundle as a whole. */
export interface BundleFacts {
  readonly bundle: WorkBundle;
  readonly revision: string;
  readonly settled: boolean;
  readonly gap?: Gap | undefined;
  readonly graceMs: number;
  readonly preflight?: Answer<PreflightReply> | undefined;
}

export interface RolloutPlan {
  readonly rollout: Rollout;
  /** With the history brought up to date. Its rows and conditions are still the stored ones. */
  readonly status: WorkBundleStatus;
  /** A retry has been asked for since the status was stored. */
  readonly isRetry: boolean;
  /** Why no work may be written. */
  readonly freeze?: Hold | undefined;
  readonly call?: PreflightCall | undefined;
  readonly dueAtMs?: number | undefined;
}

/** Works out what a bundle asks of its clusters now, and whether anything holds them all. */
export function planRollout(facts: BundleFacts, nowMs: number): RolloutPlan {
  const { bundle, revision } = facts;
  const { metadata, spec, status: stored = {} } = bundle;
  const retry = metadata.annotations?.[RETRY_ANNOTATION] ?? stored.lastHandledRetry;
  const begun = { ...withRevision(stored, revision, new Date(nowMs)), lastHandledRetry: retry };
  const { status, hold, ...next } = spec.suspend
    ? { status: begun, hold: SUSPENDED }
    : judgePreflight(bundle, begun, facts.preflight, nowMs);
  const rollout = { ...rolloutOf(facts, status), frozen: hold !== undefined };
  const confirmRemovalWith = rollout.confirmed
    ? nextConfirmation(rollout.confirmWith)
    : rollout.confirmWith;
  return {
    rollout,
    status: { ...status, confirmRemovalWith },
    isRetry: retry !== stored.lastHandledRetry,
    freeze: hold,
    ...next,
  };
}

/** A bundle that is being deleted leaves every cluster at once, whatever its spec says. */
export function planDeletion(bundle: WorkBundle): RolloutPlan {
  const { status = {} } = bundle;
  const rollout = rolloutOf({ bundle, revision: '', settled: true, graceMs: 0 }, status);
  return { rollout: { ...rollout, deleting: true }, status, isRetry: false };
}

function rolloutOf(
  { bundle, revision, settled, gap, graceMs }: BundleFacts,
  status: WorkBundleStatus,
): Rollout {
  const { generation = 0, annotations } = bundle.metadata;
  const { rolloutStrategy, targets, readinessGates = [], upgradeChecks = [] } = bundle.spec;
  const strategy = strategyOf(rolloutStrategy);
  const goingBack = status.goingBack === true;
  const abandoned = triedSinceGood(status);
  const { confirmRemovalWith: stored } = status;
  const confirmWith = stored?.startsWith(`${generation}.`) ? stored : String(generation);
  return {
    revision,
    ...strategy,
    soakMs: goingBack ? 0 : strategy.soakMs,
    goingBack,
    proven: abandoned !== undefined,
    abandoned: abandoned ?? [],
    frozen: false,
    deleting: false,
    hasGates: readinessGates.length > 0,
    hasUpgradeChecks: upgradeChecks.length > 0,
    settled,
    gap,
    graceMs,
    confirmWith,
    maxRemovals: targets.maxRemovals ?? 1,
    confirmed: settled && annotations?.[CONFIRM_REMOVAL_ANNOTATION] === confirmWith,
    generation,
  };
}

/** `7`, `7.2`, `7.3`: each value works once, so one that a GitOps tool keeps putting back allows nothing more. */
function nextConfirmation(spent: string): string {
  const [generation = '', count = '1'] = spent.split('.');
  return `${generation}.${Number(count) + 1}`;
}
