import {
  AppliedManifestWork,
  ManagedCluster,
  ManagedClusterSet,
  ManagedClusterSetBinding,
  ManifestWork,
  Placement,
  PlacementDecision,
} from '@keelson/api-ocm';
import { crdSet, openObject, smallCrd } from '../../crds.ts';

const object = (properties: object, ...required: string[]): object => ({
  ...openObject,
  properties,
  required,
});
const listOf = (items: object): object => ({ type: 'array', items });
const keyedBy = (key: string, items: object): object => ({
  ...listOf(items),
  'x-kubernetes-list-type': 'map',
  'x-kubernetes-list-map-keys': [key],
});
const text = { type: 'string' };
/** The first is the default. */
const oneOf = (...values: string[]): object => ({ ...text, enum: values, default: values[0] });

const identifier = object({ resource: text, name: text }, 'resource', 'name');

const manifestConfig = object(
  {
    resourceIdentifier: identifier,
    feedbackScrapeType: oneOf('Poll', 'Watch'),
    feedbackRules: listOf(
      object({ jsonPaths: keyedBy('name', object({ name: text, path: text }, 'name', 'path')) }),
    ),
    conditionRules: keyedBy('condition', object({ condition: text }, 'condition')),
    updateStrategy: object({
      type: oneOf('Update', 'CreateOnly', 'ServerSideApply', 'ReadOnly'),
      serverSideApply: object({
        fieldManager: { ...text, default: 'work-agent', pattern: '^work-agent' },
        ignoreFields: listOf(object({ condition: oneOf('OnSpokePresent', 'OnSpokeChange') })),
      }),
    }),
  },
  'resourceIdentifier',
);

/** The defaults and the embedded metadata make what is stored differ from what was sent. */
const workSpec = object({
  workload: object({
    manifests: listOf({ ...openObject, 'x-kubernetes-embedded-resource': true }),
  }),
  manifestConfigs: listOf(manifestConfig),
  deleteOption: object({
    propagationPolicy: oneOf('Foreground', 'Orphan', 'SelectivelyOrphan'),
    selectivelyOrphans: object({ orphaningRules: listOf(identifier) }),
  }),
});

const appliedWorks = smallCrd(AppliedManifestWork);

export const ocmAgentCrds = crdSet({
  real: 'ocm/manifests/klusterlet.yaml',
  upstream: 'ocm/appliedmanifestworks.yaml',
  small: [appliedWorks],
});

/** Includes the agent's, so that a hub can also back managed clusters. */
export const ocmHubCrds = crdSet({
  real: ['ocm/manifests/hub.yaml', 'ocm/manifests/klusterlet.yaml'],
  upstream: 'ocm',
  small: [
    appliedWorks,
    smallCrd(ManifestWork, { spec: workSpec }),
    ...[
      ManagedCluster,
      ManagedClusterSet,
      ManagedClusterSetBinding,
      Placement,
      PlacementDecision,
    ].map((kind) => smallCrd(kind)),
  ],
});
