import { GitLab } from '@keelson/api-gitlab';
import {
  type CallContext,
  CallError,
  type GateReadiness,
  type UpgradeAnswer,
  type UpgradeCall,
} from '@keelson/bus';
import { ApiError, type Cluster, keyOf } from '@keelson/kube';
import { createContext, type RuntimeContext } from '@keelson/tasks';
import { planAdminCheck } from './admin-api/plan.ts';
import { COMPONENTS } from './components.ts';
import { backgroundUnknown } from './decisions/background-migrations.ts';
import { assemble, type ReleaseObject, workloadsOf } from './decisions/installation.ts';
import { unmetCondition } from './decisions/readiness.ts';
import { judge } from './decisions/status.ts';
import {
  answerByVersions,
  answerOf,
  positionOf,
  upgradeableCondition,
} from './decisions/upgrade.ts';
import { parseVersion } from './decisions/version.ts';
import { identify, ownerKeysOf } from './labels.ts';
import { unknownChecks } from './probe/answer.ts';
import { planProbe } from './probe/plan.ts';
import { probe } from './probe/request.ts';
import type { Service } from './service.ts';
import { gitlabs, releaseViews } from './views.ts';

/** For asking GitLab. The caller waits 10 s in all. */
const TIMEOUT_MS = 7000;

type Cause = Pick<GateReadiness, 'reason' | 'message'>;

/** Whether a rollout may move on, from live reads and a new probe. It writes nothing. */
export function checkGitLab(
  service: Service,
  { name }: { readonly name: string },
  call: CallContext,
): Promise<GateReadiness> {
  const { cluster } = service;
  const fail = ({ reason, message }: Cause): GateReadiness => ({ passed: false, reason, message });
  return observing(service, call, fail, async (context) => {
    const ref = { namespace: call.namespace, name };
    const gitlab = await cluster.loader.live.get(GitLab, ref, context);
    if (!gitlab)
      return fail({ reason: 'NotFound', message: `GitLab ${keyOf(ref)} does not exist` });
    const installation = assemble(gitlab, await listObjects(cluster, gitlab, context));
    const plan = planProbe(gitlab, installation);
    const checks =
      'skipped' in plan
        ? unknownChecks(plan.skipped)
        : (await probe(plan.urls, { timeoutMs: TIMEOUT_MS, signal: call.signal })).checks;

    const background = backgroundUnknown('NotChecked', 'they do not hold a gate');
    const status = judge(gitlab, { installation, checks, background }, new Date());
    const unmet = unmetCondition({ spec: gitlab.spec, status });
    if (unmet) return fail(unmet);
    const unknown = checks.find(({ result }) => result === 'Unknown')?.message;
    const caveat = unknown ? `, though not every backend was checked: ${unknown}` : '';
    return { passed: true, reason: 'UpToDate', message: `${status.version ?? ''} serves${caveat}` };
  });
}

/** Whether an instance may go to a version now, from live reads and GitLab's API. It writes nothing. */
export async function answerUpgrade(
  service: Service,
  { name, version }: UpgradeCall,
  call: CallContext,
): Promise<UpgradeAnswer> {
  const { cluster, migrationReader } = service;
  const target = parseVersion(version);
  if (!target)
    throw new CallError('Invalid', 'the version must have three numbers, such as 18.11.2');
  const refuse = (cause: Cause): UpgradeAnswer => ({ allowed: false, ...cause });
  return observing(service, call, refuse, async (context) => {
    const metadata = { namespace: call.namespace, name };
    const stored = await cluster.loader.live.get(GitLab, metadata, context);
    // The resource may come with the very release that is asked about.
    const gitlab = stored ?? ({ metadata } as GitLab);
    const objects = await listObjects(cluster, gitlab, context);
    const installation = assemble(gitlab, objects);
    if (
      workloadsOf(installation, 'ApplicationServer').length + installation.migrations.length ===
      0
    ) {
      // A misspelt name must not pass for a first install.
      const other =
        objects.find(isWebservice) ?? (stored ? undefined : cluster.cache(gitlabs).list()[0]);
      const nothing = `no release of GitLab ${keyOf(metadata)} is installed`;
      return other
        ? refuse({
            reason: 'NotFound',
            message: `${nothing}, but there is ${other.kind} ${keyOf(other)}; check the namespace, the name and spec.release`,
          })
        : { allowed: true, reason: 'NotInstalled', message: nothing };
    }

    const position = positionOf(gitlab, installation);
    const answer = answerByVersions(position, target);
    if (answer) return answer;
    const plan = planAdminCheck(gitlab, position);
    const background =
      'skipped' in plan
        ? plan.skipped
        : await migrationReader.read(plan, { timeoutMs: TIMEOUT_MS, signal: call.signal });
    return answerOf(upgradeableCondition(position, background, target));
  });
}

/** What cannot be read gets a "no" that says why. */
async function observing<Answer>(
  { watches }: Service,
  { namespace, signal }: CallContext,
  no: (cause: Cause) => Answer,
  answer: (context: RuntimeContext) => Promise<Answer>,
): Promise<Answer> {
  if (!watches(namespace)) {
    const message = `gitlab-status does not watch the namespace ${namespace}: add it to watchNamespaces`;
    return no({ reason: 'NotWatched', message });
  }
  try {
    return await answer(createContext({ signal }));
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return no({ reason: 'ObservationFailed', message: error.message });
  }
}

/** Lists the instance's namespace, and any other in which its Gateway's proxies have been seen. */
async function listObjects(
  cluster: Cluster,
  gitlab: GitLab,
  context: RuntimeContext,
): Promise<ReleaseObject[]> {
  const lists = releaseViews.flatMap((view) => {
    const seen = ownerKeysOf(gitlab).flatMap((key) => cluster.cache(view).lookup('owner', key));
    const namespaces = new Set([gitlab, ...seen].map(({ metadata }) => metadata.namespace));
    return [...namespaces].map((namespace) =>
      cluster.loader.live.list(view.kind, { namespace, selector: view.selector }, context),
    );
  });
  return (await Promise.all(lists)).flat();
}

function isWebservice({ kind, metadata }: ReleaseObject): boolean {
  const { ApplicationServer } = COMPONENTS;
  return (
    kind === ApplicationServer.kind && ApplicationServer.apps.includes(identify(metadata).app ?? '')
  );
}
