import { ConfigMap } from '@keelson/api-core';
import { WorkBundle } from '@keelson/api-keelson';
import { ManagedCluster, ManifestWork, Placement } from '@keelson/api-ocm';
import { Deployment } from '@keelson/api-workloads';
import { findCondition } from '@keelson/kube';

export const messageOf = (bundle) => findCondition(bundle.status.conditions, 'Ready').message;
export const statesOf = (bundle) => bundle.status?.clusters?.map(({ state }) => state).join(' ');

async function managedCluster({ hub, ocm, service }, name, options) {
  const agent = await ocm.join(name, hub, { shared: true, feedbackLagMs: 150, ...options });
  const at = (object, namespace = 'default') => ({
    namespace: agent.namespaceOf(namespace),
    name: object,
  });
  return {
    name,
    agent,
    at,
    get: (kind, object) => hub.get(kind, at(object)),
    value: async (object) => (await hub.get(ConfigMap, at(object)))?.data.value,
    image: async () =>
      (await hub.get(Deployment, at('web'))).spec.template.spec.containers[0].image,
    works: () => hub.list(ManifestWork, { namespace: name }),
    label: (labels) => hub.patch(ManagedCluster, { name }, { metadata: { labels } }),
    /** The operator's writes that the hub accepted. */
    writes: () =>
      service.proxy.writes.filter((write) => write.namespace === name && write.status < 300),
  };
}

/** A namespace on the hub with a bundle called `shop`, and clusters of its own, labelled env=prod. */
export async function tenant(world, clusterOptions = [{}]) {
  const { hub, ocm } = world;
  const namespace = await hub.createNamespace('tenant');
  const ref = { namespace, name: 'shop' };
  const join = (suffix, { labels, ...options } = {}) =>
    managedCluster(world, `${namespace}-${suffix}`, {
      clusterSet: namespace,
      labels: { env: 'prod', ...labels },
      ...options,
    });
  const [clusters] = await Promise.all([
    Promise.all(clusterOptions.map((options, index) => join('abcdefgh'[index], options))),
    ocm.bind(namespace, namespace),
  ]);
  const until = (test) =>
    hub.waitFor(
      WorkBundle,
      ref,
      (bundle) => bundle.status?.observedGeneration === bundle.metadata.generation && test(bundle),
    );
  const change = (spec) => hub.patch(WorkBundle, ref, { spec });
  const ready = () => hub.waitForCondition(WorkBundle, ref, { type: 'Ready' });
  const create = (spec, metadata = {}) =>
    hub.create({
      apiVersion: WorkBundle.apiVersion,
      kind: WorkBundle.kind,
      metadata: { ...ref, ...metadata },
      spec: {
        defaultNamespace: 'default',
        targets: { clusterSelector: { matchLabels: { env: 'prod' } } },
        ...spec,
      },
    });

  return {
    namespace,
    ref,
    clusters,
    join,
    create,
    change,
    until,
    ready,
    install: (spec) => create(spec).then(ready),
    upgrade: (spec) => change(spec).then(ready),
    stalled: (reason) => hub.waitForCondition(WorkBundle, ref, { type: 'Stalled', reason }),
    reconciling: (reason) => hub.waitForCondition(WorkBundle, ref, { type: 'Reconciling', reason }),
    states: (expected) => until((bundle) => statesOf(bundle) === expected),
    says: (text) => until((bundle) => messageOf(bundle).includes(text)),
    annotate: (annotations) => hub.patch(WorkBundle, ref, { metadata: { annotations } }),
    /** Every version of the bundle from now on. */
    async record() {
      const versions = [];
      const path = `/apis/keelson.dev/v1alpha1/namespaces/${namespace}/workbundles`;
      hub.onStop(await hub.plane.api.watch(path, ({ object }) => versions.push(object)));
      return versions;
    },
    /** A Placement of the clusters labelled env=prod. Those labelled ring=canary form a group. */
    async place(spec = {}) {
      const labelled = (matchLabels) => ({ labelSelector: { matchLabels } });
      const canary = { groupName: 'canary', groupClusterSelector: labelled({ ring: 'canary' }) };
      await hub.apply({
        apiVersion: Placement.apiVersion,
        kind: Placement.kind,
        metadata: { namespace, name: 'prod' },
        spec: {
          predicates: [{ requiredClusterSelector: labelled({ env: 'prod' }) }],
          decisionStrategy: { groupStrategy: { decisionGroups: [canary], ...spec } },
        },
      });
      return { placementRef: { name: 'prod' } };
    },
  };
}
