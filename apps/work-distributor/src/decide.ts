import { MAX_CLUSTERS } from '@keelson/api-keelson';
import { jsonEqual } from '@keelson/kube';
import {
  admit,
  type Decision,
  Fleet,
  planDeletion,
  planRollout,
  Refusal,
  type RolloutPlan,
  upgradeChecksOf,
} from '@keelson/rollout';
import { action, type RuntimeContext, type Task } from '@keelson/tasks';
import type { Service } from './service.ts';
import {
  bundleKey,
  decisionKey,
  factsKey,
  memoryKey,
  type Pass,
  passKey,
  releaseKey,
  targetsKey,
} from './state.ts';

/** Works out what the bundle asks of its clusters, unless it has to be refused. */
export function planBundle({ settings }: Service): Task {
  const plan = (context: RuntimeContext): Pass => {
    const { state } = context;
    const bundle = state.get(bundleKey);
    const release = state.get(releaseKey);
    const { settled, gap } = state.get(targetsKey);
    admit(bundle, release);
    const facts = {
      bundle,
      revision: release.revision,
      settled,
      gap,
      graceMs: settings.removalGracePeriod,
      preflight: state.get(memoryKey).preflight.get(bundle.spec.preflight?.cluster ?? ''),
    };
    const upgradeChecks = upgradeChecksOf(bundle.spec, release);
    return { ...begin((nowMs) => planRollout(facts, nowMs), context), upgradeChecks };
  };
  return action('planBundle', plan, { register: { key: passKey } });
}

export function planRemoval(): Task {
  const plan = (context: RuntimeContext): Pass => ({
    ...begin(() => planDeletion(context.state.get(bundleKey)), context),
    upgradeChecks: [],
  });
  return action('planRemoval', plan, { register: { key: passKey } });
}

/** Advances the clusters that were observed, and gives out turns. */
export function decide(): Task {
  const run = ({ state, logger }: RuntimeContext): Decision => {
    const { fleet, freeze, nowMs, rollout } = state.get(passKey);
    const memory = state.get(memoryKey);
    const facts = state.get(factsKey);
    const decision = fleet.decide(facts, freeze, nowMs);
    if (fleet.index.size > MAX_CLUSTERS && !rollout.deleting) {
      const message = `A bundle serves at most ${MAX_CLUSTERS} clusters, not ${fleet.index.size}: divide them among several bundles`;
      throw new Refusal('TooManyClusters', message);
    }
    for (const { name } of facts) if (!fleet.index.get(name)) memory.forgetCluster(name);
    for (const cluster of decision.started) {
      memory.failures.delete(cluster);
      logger.info({ cluster, revision: rollout.revision }, 'Starting a cluster');
    }
    return decision;
  };
  return action('decide', run, { register: { key: decisionKey } });
}

/** Goes on with the last pass's fleet only if that is stored, and nothing has changed for all of it. */
function begin(
  planAt: (nowMs: number) => RolloutPlan,
  { state }: RuntimeContext,
): Omit<Pass, 'upgradeChecks'> {
  const memory = state.get(memoryKey);
  const nowMs = Date.now();
  const plan = planAt(nowMs);
  const isCurrent =
    memory.stored?.resourceVersion === state.get(bundleKey).metadata.resourceVersion &&
    memory.stored.targets === state.find(targetsKey) &&
    jsonEqual(memory.fleet?.index.rollout, plan.rollout);
  const kept = isCurrent ? memory.fleet : undefined;
  memory.fleet = kept ?? new Fleet(plan);
  memory.stored = undefined;
  if (plan.isRetry) memory.failures.clear();
  return { ...plan, nowMs, fleet: memory.fleet, isRebuilt: !kept };
}
