import path from 'node:path';

const object = (properties: object) => ({ type: 'object', properties });
const list = (items: object) => ({ type: 'array', items });
const text = (byDefault: string) => ({ type: 'string', default: byDefault });
const anything = { 'x-kubernetes-preserve-unknown-fields': true };

const ignoreField = object({ condition: text('OnSpokePresent'), jsonPaths: anything });
const spec = object({
  workload: object({
    manifests: list({ type: 'object', ...anything, 'x-kubernetes-embedded-resource': true }),
  }),
  deleteOption: object({ propagationPolicy: text('Foreground') }),
  manifestConfigs: list(
    object({
      resourceIdentifier: anything,
      feedbackScrapeType: text('Poll'),
      updateStrategy: object({
        type: text('Update'),
        serverSideApply: object({
          fieldManager: text('work-agent'),
          ignoreFields: list(ignoreField),
        }),
      }),
    }),
  ),
});

const upstream = process.env.KEELSON_UPSTREAM_DIR;

/** Open Cluster Management's own CRD if it is at hand, or else one with the same defaults. */
export const manifestWorkCrd = upstream
  ? path.join(upstream, 'crds/ocm/manifestworks.yaml')
  : {
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: 'manifestworks.work.open-cluster-management.io' },
      spec: {
        group: 'work.open-cluster-management.io',
        scope: 'Namespaced',
        names: { kind: 'ManifestWork', plural: 'manifestworks' },
        versions: [
          {
            name: 'v1',
            served: true,
            storage: true,
            schema: { openAPIV3Schema: object({ spec }) },
          },
        ],
      },
    };
