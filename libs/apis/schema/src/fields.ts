import * as z from 'zod';

export const timeSchema = z.string().meta({ format: 'date-time' });

/** `metav1.Condition`. */
export const conditionSchema = z.object({
  type: z.string().max(316).describe('The aspect of the resource that this condition is about.'),
  status: z.enum(['True', 'False', 'Unknown']).describe('Whether that aspect holds.'),
  reason: z.string().min(1).max(1024).describe('The cause, as one CamelCase word for programs.'),
  message: z.string().max(32_768).describe('The cause, for people.'),
  observedGeneration: z
    .number()
    .meta({ type: 'integer', format: 'int64', minimum: 0 })
    .optional()
    .describe('The metadata.generation that this condition was worked out from.'),
  lastTransitionTime: timeSchema.describe('When the status last flipped.'),
});

export const conditionsSchema = z
  .array(conditionSchema)
  .meta({ 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['type'] });

export const stringMapSchema = z.record(z.string(), z.string());

export const labelSelectorSchema = z.object({
  matchLabels: stringMapSchema.optional().describe('Labels that must all have these values.'),
  matchExpressions: z
    .array(
      z.object({
        key: z.string().describe('The label to test.'),
        operator: z.enum(['In', 'NotIn', 'Exists', 'DoesNotExist']).describe('The test.'),
        values: z.array(z.string()).optional().describe('The values for In and NotIn.'),
      }),
    )
    .optional()
    .describe('Tests that must all pass.'),
});

export const lastHandledReconcileAtSchema = z
  .string()
  .optional()
  .describe('The reconcile.keelson.dev/requestedAt annotation that was last seen.');
