import { readFileSync } from 'node:fs';
import { GitLab } from '@keelson/api-gitlab';
import { WorkBundle } from '@keelson/api-keelson';
import { Pod } from '@keelson/api-workloads';
import { isConditionTrue, type KubeObject } from '@keelson/kube';
import { dump, loadAll } from 'js-yaml';
import { fromRoot } from '@keelson/sandbox';
import { type Chapter, conditionOf, mustHold, putSource, type Say } from '../chapter.ts';
import { type Edge, type Fleet, PLATFORM } from '../fleet.ts';

const EXAMPLE_VERSION = '18.9.1';
const gitlab = { namespace: 'gitlab', name: 'gitlab' };
const bundle = { namespace: PLATFORM, name: 'gitlab' };

/** The points at which a test may break something, in order. */
export type UpgradeMoment = 'PreflightStarted' | 'Landing' | 'Held' | 'GitalyRecovered';

export const upgrade: Chapter = {
  title: 'All four, over NATS: an upgrade is approved, and moves on only where GitLab is healthy',
  play: (fleet, say) => playUpgrade(fleet, say, { version: EXAMPLE_VERSION }),
};

export async function playUpgrade(
  fleet: Fleet,
  say: Say,
  { version, at }: { version: string; at?: (moment: UpgradeMoment) => Promise<void> },
): Promise<void> {
  const { hub, edges } = fleet;
  const [first, second] = edges;
  const oldVersion = await versionGivenTo(second);
  const recover = first.gitlab.steer(gitlab.namespace, { gitaly: { default: false } });

  const revision = await startUpgrade(fleet, version);
  await at?.('PreflightStarted');
  await passPreflight(fleet, say, { revision, oldVersion });
  await at?.('Landing');

  const pods = await readyPodsOf(first, version);
  say(
    first.cluster,
    `All ${pods} pods are Ready at ${version}, but the health stand-in fails GitLab's own Gitaly check`,
  );
  const held = await hub.waitFor(WorkBundle, bundle, ({ status }) =>
    status?.clusters?.some(
      ({ reason, message = '' }) => reason === 'GateNotReady' && /gitaly/i.test(message),
    ),
  );
  say(hub, `WorkBundle platform/gitlab: ${conditionOf(held, 'Ready')}`);
  await at?.('Held');
  const kept = await versionGivenTo(second);
  mustHold(kept === oldVersion, `${second.cluster.name} to keep ${oldVersion}`, kept);
  say(second.cluster, `GitLab stays at ${kept}`);

  recover();
  say(first.cluster, 'Gitaly recovers');
  await at?.('GitalyRecovered');
  const done = await hub.waitForCondition(WorkBundle, bundle, { type: 'Ready' });
  for (const { cluster } of edges) {
    await cluster.waitFor(GitLab, gitlab, ({ status }) => status?.version === version);
    await cluster.waitForCondition(GitLab, gitlab, { type: 'Ready' });
    const secured = await cluster.waitForCondition(GitLab, gitlab, { type: 'TLSReady' });
    say(
      cluster,
      `GitLab ${version} is Ready. From the tls-controller: ${conditionOf(secured, 'TLSReady')}`,
    );
  }
  const runs = preflightRunsOf(fleet, revision);
  mustHold(runs.length === 1, 'one preflight run', runs);
  say(hub, `WorkBundle platform/gitlab: ${conditionOf(done, 'Ready')}`);
}

/** Hands the hub a release, and gives its revision once the preflight has started. */
export async function startUpgrade({ hub }: Fleet, version: string): Promise<string> {
  const before = await hub.get(WorkBundle, bundle);
  await putSource(hub, 'gitlab-upgrade', releaseOf(version));
  await hub.applyFile('docs/examples/demo/gitlab-upgrade-bundle.yaml');
  const started = await hub.waitFor(
    WorkBundle,
    bundle,
    ({ status }) =>
      status?.revision !== before?.status?.revision && status?.revisions?.[0]?.preflight,
  );
  return started.status?.revision ?? '';
}

async function passPreflight(
  fleet: Fleet,
  say: Say,
  { revision, oldVersion }: { revision: string; oldVersion: string },
): Promise<void> {
  const { hub, edges } = fleet;
  // Read before the outcome, so a change that is seen here came before the approval.
  const given = await Promise.all(edges.map(versionGivenTo));
  const hasPassed = ({ status }: WorkBundle): boolean =>
    status?.revisions?.[0]?.preflight?.outcome === 'Succeeded';
  const waiting = await hub.waitFor(WorkBundle, bundle);
  if (!hasPassed(waiting)) {
    mustHold(
      given.every((version) => version === oldVersion),
      'no change before approval',
      given,
    );
    say(hub, `WorkBundle platform/gitlab: ${conditionOf(waiting, 'Ready')}`);
  }
  await hub.waitFor(WorkBundle, bundle, hasPassed);
  say(
    fleet.private,
    `PipelineRun ${preflightRunsOf(fleet, revision).join()} approved revision ${revision}`,
  );
}

/** The example release at any version, with its GitLab tied to the Gateway's TLSPolicy. */
function releaseOf(version: string): string {
  const example = fromRoot(`docs/examples/gitlab-status/release-${EXAMPLE_VERSION}.yaml`);
  const text = readFileSync(example, 'utf8')
    .replaceAll(EXAMPLE_VERSION, version)
    .replace(/(gitlab-migrations-)\w+/, `$1${version.replaceAll('.', '-')}`);
  const tlsPolicyRef = { namespace: 'gateways', name: 'gitlab' };
  return (loadAll(text) as (KubeObject & { spec: object })[])
    .map((object) =>
      object.kind === GitLab.kind ? { ...object, spec: { ...object.spec, tlsPolicyRef } } : object,
    )
    .map((object) => dump(object))
    .join('---\n');
}

export async function versionGivenTo({ cluster }: Edge): Promise<string> {
  return (await cluster.waitFor(GitLab, gitlab)).spec?.version ?? '';
}

function readyPodsOf({ cluster }: Edge, version: string): Promise<number> {
  return cluster.until(`every pod on ${cluster.name} is Ready at ${version}`, async () => {
    const pods = await cluster.list(Pod, { ...gitlab, labelSelector: 'app!=migrations' });
    const behind = pods.filter(
      ({ spec, status }) =>
        !spec.containers[0]?.image?.endsWith(version) ||
        !isConditionTrue(status?.conditions, 'Ready'),
    );
    if (behind.length > 0)
      throw new Error(`not yet: ${behind.map(({ metadata }) => metadata.name).join(', ')}`);
    return pods.length > 0 && pods.length;
  });
}

function preflightRunsOf({ tekton }: Fleet, revision: string): string[] {
  return tekton
    .runs()
    .filter(({ spec }) =>
      spec?.params?.some(({ name, value }) => name === 'keelson-revision' && value === revision),
    )
    .map(({ metadata }) => metadata.name);
}
