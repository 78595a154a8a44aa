import { GitLab } from '@keelson/api-gitlab';
import type { CallContext, GateReadiness } from '@keelson/bus';
import { ApiError, type Cluster, keyOf, type ObjectRef } from '@keelson/kube';
import { createContext } from '@keelson/tasks';
import { assemble } from './decisions/installation.ts';
import { judge } from './decisions/status.ts';
import { unmetCondition } from './decisions/readiness.ts';
import { unknownChecks } from './probe/answer.ts';
import { planProbe } from './probe/plan.ts';
import { probe } from './probe/request.ts';
import type { Service } from './service.ts';
import { releaseViews } from './views.ts';

/** The caller waits 10 s in all. */
const PROBE_TIMEOUT_MS = 7000;

/** Whether a rollout may move on, from live reads and a new probe. It writes nothing. */
export async function checkGitLab(
  { cluster, watches }: Service,
  { name }: { readonly name: string },
  { namespace, signal }: CallContext,
): Promise<GateReadiness> {
  if (!watches(namespace)) {
    const message = `gitlab-status does not watch the namespace ${namespace}: add it to watchNamespaces`;
    return { passed: false, reason: 'NotWatched', message };
  }
  try {
    return await judgeAfresh(cluster, { namespace, name }, signal);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return { passed: false, reason: 'ObservationFailed', message: error.message };
  }
}

async function judgeAfresh(
  { loader }: Cluster,
  ref: ObjectRef,
  signal: AbortSignal,
): Promise<GateReadiness> {
  const context = createContext({ signal });
  const gitlab = await loader.live.get(GitLab, ref, context);
  if (!gitlab) {
    return { passed: false, reason: 'NotFound', message: `GitLab ${keyOf(ref)} does not exist` };
  }
  const found = await Promise.all(
    releaseViews.map(({ kind, selector }) =>
      loader.live.list(kind, { namespace: ref.namespace, selector }, context),
    ),
  );
  const installation = assemble(gitlab, found.flat());
  const plan = planProbe(gitlab, installation);
  const { checks, outcome } =
    'skipped' in plan
      ? { checks: unknownChecks(plan.skipped), outcome: undefined }
      : await probe(plan.urls, { timeoutMs: PROBE_TIMEOUT_MS, signal });

  const status = judge(gitlab, { installation, checks }, new Date());
  const unmet = unmetCondition(status);
  if (unmet) return { passed: false, reason: unmet.reason, message: unmet.message };
  // A check of a dead backend can hang for longer than a caller waits, and must not pass for it.
  if (outcome === 'Silent') {
    const message = `the readiness endpoint did not answer within ${PROBE_TIMEOUT_MS / 1000} s; a backend may be hanging`;
    return { passed: false, reason: 'ProbeTimedOut', message };
  }
  const unknown = checks.find(({ result }) => result === 'Unknown')?.message;
  const caveat = unknown ? `, though not every backend was checked: ${unknown}` : '';
  return { passed: true, reason: 'UpToDate', message: `${status.version ?? ''} serves${caveat}` };
}
