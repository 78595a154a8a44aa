import { expect, it } from 'vitest';
import { renameNamespaces } from './rename-namespaces.ts';

const workIn = (namespace) => {
  const identifiers = () => [
    { resource: 'configmaps', namespace, name: 'shop' },
    { resource: 'clusterroles', namespace: '*', name: '*' },
    { resource: 'namespaces', name: namespace },
    { resource: 'clusterroles', namespace: '', name: 'shop' },
  ];
  return {
    metadata: { namespace: 'edge', name: 'shop' },
    spec: {
      workload: {
        manifests: [
          { kind: 'ConfigMap', metadata: { namespace, name: 'shop' }, data: { namespace: 'shop' } },
          { kind: 'Namespace', metadata: { name: namespace } },
          { kind: 'ClusterRole', metadata: { name: 'shop' } },
        ],
      },
      manifestConfigs: identifiers().map((resourceIdentifier) => ({ resourceIdentifier })),
      deleteOption: { selectivelyOrphans: { orphaningRules: identifiers() } },
      executor: { subject: { serviceAccount: { namespace, name: 'shop' } } },
    },
    status: {
      resourceStatus: { manifests: identifiers().map((resourceMeta) => ({ resourceMeta })) },
    },
  };
};

it("renames the managed cluster's namespaces, and nothing else", () => {
  const work = workIn('shop');
  renameNamespaces(work, (namespace) => `edge-${namespace}`);
  expect(work).toEqual(workIn('edge-shop'));
});
