import { GitLab } from '@keelson/api-gitlab';
import { builtService } from '@keelson/sandbox';
import { startGitLabHealth } from '@keelson/sandbox/stand-ins/gitlab-health';
import { startKubelet } from '@keelson/sandbox/stand-ins/kubelet';
import { sharedSandbox } from '@keelson/testing/vitest';
import { afterAll, expect } from 'vitest';

export const FAST_PROBE = { probe: { interval: '1s' } };

/** The namespace whose Secret `admin` the chart lets the service read. */
export const TOKEN_NAMESPACE = 'with-token';

const useSandbox = sharedSandbox({ clusters: { edge: {} }, nats: true }, async (world) => {
  const cluster = world.edge;
  Object.assign(world, { cluster, history: [], site: (name) => openSite(world, name) });
  await cluster.ensureNamespace(TOKEN_NAMESPACE);
  world.service = await cluster.install({
    ...builtService('gitlab-status'),
    proxy: true,
    values: { tokenSecrets: [`${TOKEN_NAMESPACE}/admin`] },
  });
  world.health = await startGitLabHealth(cluster);
  world.kubelet = await startKubelet(cluster, { application: world.health });
  await cluster.startControllers();
  cluster.onStop(
    await cluster.plane.api.watch('/apis/gitlab.com/v2beta1/gitlabs', ({ object }) =>
      world.history.push(object),
    ),
  );
});

/** One cluster with the real workload controllers, gitlab-status and its stand-ins, for every file. */
export function useWorld() {
  const world = useSandbox();
  // Or they would go on being probed through the later files.
  afterAll(() =>
    world.cluster.kubectl(['delete', 'gitlabs.gitlab.com', '--all', '-A', '--wait=false']),
  );
  return world;
}

export const conditionOf = (status, type) => status.conditions.find((each) => each.type === type);

export const componentOf = (status, name) =>
  status.componentStatuses.find((each) => each.name === name);

/** Each condition as `status reason`, and each component as `running` or its reason. */
const outline = ({ ready, version, conditions = [], componentStatuses = [] } = {}) => ({
  ready,
  version,
  ...Object.fromEntries(conditions.map((c) => [c.type, `${c.status} ${c.reason}`])),
  ...Object.fromEntries(componentStatuses.map((c) => [c.name, c.waiting?.reason ?? 'running'])),
});

export const SETTLED = {
  ready: true,
  Ready: 'True Serving',
  PersistentBackendsReady: 'True BackendsReady',
  MigrationsComplete: 'True MigrationsSucceeded',
  Progressing: 'False UpToDate',
  Degraded: 'False AsExpected',
};

/** A namespace of a test's own. */
async function openSite({ cluster, kubelet, health, history }, name?) {
  const namespace = name ?? (await cluster.createNamespace());
  const site = {
    namespace,
    ref: (name = 'gitlab') => ({ namespace, name }),
    async apply(...manifests) {
      for (const manifest of manifests.flat()) {
        await cluster.apply({ ...manifest, metadata: { ...manifest.metadata, namespace } });
      }
    },
    /** Applies the manifests, and waits until all is well. */
    async install(...manifests) {
      await site.apply(...manifests);
      return site.shows(SETTLED);
    },
    /** Waits for a current status with this outline, and returns it. */
    async shows(expected, name = 'gitlab') {
      const { status } = await cluster.waitFor(GitLab, site.ref(name), ({ metadata, status }) => {
        expect(outline(status), JSON.stringify(status)).toMatchObject(expected);
        return status.observedGeneration === metadata.generation;
      });
      return status;
    },
    pods: (match, state) => kubelet.steer({ namespace, ...match }, state),
    checks: (answer) => health.steer(namespace, answer),
    /** Every status that was written, from the first that is ready if asked. */
    statuses({ name = 'gitlab', sinceReady = false } = {}) {
      const all = history
        .filter(
          ({ metadata, status }) =>
            metadata.namespace === namespace && metadata.name === name && status,
        )
        .map(({ status }) => status);
      return sinceReady ? all.slice(all.findIndex(({ ready }) => ready)) : all;
    },
  };
  return site;
}
