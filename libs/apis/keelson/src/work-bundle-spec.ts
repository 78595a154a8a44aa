import { internalRequestSpecSchema } from '@keelson/api-konflux';
import { labelSelectorSchema } from '@keelson/api-schema';
import { NAMESPACE_NAME } from '@keelson/kube';
import * as z from 'zod';
import { rolloutStrategySchema } from './rollout-strategy.ts';
import { workOptionsShape } from './work-options.ts';

const name = z.string().min(1).max(253);
const reference = z.object({ name: name.describe("A name in the bundle's namespace.") });
const anyObject = z
  .unknown()
  .meta({ type: 'object', 'x-kubernetes-preserve-unknown-fields': true });

/** Has both the API server and `validate` refuse an object with none, or several, of its fields. */
function exactlyOneOf<Shape extends z.ZodRawShape>(
  schema: z.ZodObject<Shape>,
  fields: (keyof Shape & string)[],
): z.ZodObject<Shape> {
  const message = `set exactly one of ${fields.join(', ')}`;
  const rule = `${fields.map((field) => `(has(self.${field}) ? 1 : 0)`).join(' + ')} == 1`;
  return schema
    .refine((value) => fields.filter((field) => field in value).length === 1, message)
    .meta({ 'x-kubernetes-validations': [{ rule, message }] });
}

const source = exactlyOneOf(
  z.object({
    configMapRef: reference.optional().describe('A ConfigMap labelled keelson.dev/source=true.'),
    secretRef: reference.optional().describe('A Secret labelled keelson.dev/source=true.'),
    sha256: z
      .string()
      .regex(/^[0-9a-f]{64}$/)
      .optional()
      .describe('The digest of its content. A source that differs is refused.'),
  }),
  ['configMapRef', 'secretRef'],
);

const valueSource = exactlyOneOf(
  z.object({
    fromName: z.literal(true).optional().describe("The ManagedCluster's name."),
    fromLabel: z.string().min(1).optional().describe('A label of the ManagedCluster.'),
    fromAnnotation: z.string().min(1).optional().describe('An annotation of the ManagedCluster.'),
    fromClaim: z.string().min(1).optional().describe('A cluster claim of the ManagedCluster.'),
  }),
  ['fromName', 'fromLabel', 'fromAnnotation', 'fromClaim'],
);

const targets = exactlyOneOf(
  z.object({
    placementRef: reference.optional().describe('The Placement whose decisions are the targets.'),
    clusterSelector: labelSelectorSchema.optional().describe('Selects ManagedClusters by label.'),
    maxRemovals: z
      .int32()
      .min(0)
      .optional()
      .describe('Deselecting more clusters than this, or all, waits for confirmation. Default 1.'),
  }),
  ['placementRef', 'clusterSelector'],
);

const healthCheck = z.object({
  apiVersion: z.string().min(1).describe('The API group and version. Only the group must match.'),
  kind: z.string().min(1).describe('The kind to check.'),
  condition: z
    .string()
    .regex(/^[A-Za-z0-9][-A-Za-z0-9_./]*$/)
    .describe('The type of the condition in its status that must be True.'),
});

const readinessGate = z.object({
  kind: z.enum(['GitLab', 'TLSPolicy']).describe('The kind of the resource to ask about.'),
  namespace: name.describe('Its namespace on the managed cluster.'),
  name: name.describe('Its name.'),
});

const upgradeCheck = z.object({
  kind: z.enum(['GitLab']).describe('The kind of the resource to ask about.'),
  namespace: name.describe('Its namespace on the managed cluster.'),
  name: name.describe('Its name.'),
  version: z
    .string()
    .regex(/^v?\d+\.\d+\.\d+(-[a-z]+)?$/)
    .optional()
    .describe(
      'The version that the bundle installs. Default: that of this resource in the bundle.',
    ),
});

export const workBundleSpecSchema = z.object({
  manifests: z.array(anyObject).optional().describe('Whole objects, inline.'),
  manifestsFrom: z
    .array(source)
    .max(1000)
    .optional()
    .describe('Objects in which every key holds YAML or JSON documents. A .gz key is gzipped.'),
  defaultNamespace: z
    .string()
    .regex(NAMESPACE_NAME)
    .optional()
    .describe('The namespace for manifests that name none.'),
  substitute: z
    .record(z.string(), valueSource)
    .meta({ maxProperties: 100 })
    .optional()
    .describe('Per-cluster values for ${NAME} inside strings. Other names are left as they are.'),
  allowPlainTextSecrets: z
    .boolean()
    .optional()
    .describe("Lets a new revision put Secrets' values in ManifestWorks, as plain text."),
  targets: targets.describe("The clusters, out of the sets bound to the bundle's namespace."),
  healthChecks: z
    .array(healthCheck)
    .optional()
    .describe('How to judge kinds that have no built-in health.'),
  postHooksAfter: z
    .enum(['Healthy', 'Applied'])
    .optional()
    .describe('What the other objects must be before post hooks start. Default Healthy.'),
  rolloutStrategy: rolloutStrategySchema
    .optional()
    .describe('The order and pace at which a revision reaches the clusters.'),
  preflight: z
    .object({
      cluster: name.describe('The --cluster-name of the internalrequest-controller to ask.'),
      request: internalRequestSpecSchema.describe('The spec of the InternalRequest.'),
    })
    .optional()
    .describe('A pipeline that must succeed, once per revision, before any cluster changes.'),
  upgradeChecks: z
    .array(upgradeCheck)
    .max(32)
    .optional()
    .describe('GitLab instances that must be fit for their upgrade before a cluster starts.'),
  readinessGates: z
    .array(readinessGate)
    .max(32)
    .optional()
    .describe('Resources that must be ready on a cluster before that cluster counts as done.'),
  suspend: z.boolean().optional().describe('Stops all changes to clusters, except for deletion.'),
  ...workOptionsShape,
});

export type WorkBundleSpec = z.input<typeof workBundleSpecSchema>;
export type HealthCheck = z.input<typeof healthCheck>;
export type ReadinessGate = z.input<typeof readinessGate>;
export type UpgradeCheck = z.input<typeof upgradeCheck>;
