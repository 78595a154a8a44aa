import * as z from 'zod';

const resourceIdentifier = z.object({
  group: z.string().optional().describe('The API group; empty for the core kinds.'),
  resource: z.string().describe('The plural, such as deployments.'),
  namespace: z.string().optional().describe('The namespace of the object.'),
  name: z.string().describe('The name of the object.'),
});

const strings = z.array(z.string()).optional();

const updateStrategy = z.object({
  type: z.enum(['Update', 'CreateOnly', 'ServerSideApply', 'ReadOnly']).optional(),
  serverSideApply: z
    .object({
      force: z.boolean().optional(),
      fieldManager: z
        .string()
        .regex(/^work-agent/)
        .optional(),
      ignoreFields: z
        .array(
          z.object({
            condition: z.enum(['OnSpokePresent', 'OnSpokeChange']).optional(),
            jsonPaths: strings,
            jsonPointers: strings,
            jqPathExpressions: strings,
          }),
        )
        .optional(),
    })
    .optional(),
});

const feedbackRule = z.object({
  type: z.enum(['WellKnownStatus', 'JSONPaths']),
  jsonPaths: z
    .array(z.object({ name: z.string(), path: z.string(), version: z.string().optional() }))
    .optional(),
});

const conditionRule = z.object({
  condition: z.string(),
  type: z.enum(['WellKnownConditions', 'CEL']),
  celExpressions: strings,
  message: z.string().optional(),
  messageExpression: z.string().optional(),
});

/** The fields of a WorkBundle that mean what they mean on a ManifestWork. */
export const workOptionsShape = {
  manifestConfigs: z
    .array(
      z.object({
        resourceIdentifier: resourceIdentifier.describe(
          'The objects meant. The name and the namespace accept *.',
        ),
        updateStrategy: updateStrategy
          .optional()
          .describe('How the agent writes them. Default: forced ServerSideApply; Update for CRDs.'),
        feedbackRules: z.array(feedbackRule).optional().describe('Status fields to report back.'),
        feedbackScrapeType: z.enum(['Poll', 'Watch']).optional().describe('How they are read.'),
        conditionRules: z.array(conditionRule).optional().describe('Conditions to work out.'),
      }),
    )
    .optional()
    .describe('Settings for single objects, as on a ManifestWork.'),
  deleteOption: z
    .object({
      propagationPolicy: z
        .enum(['Foreground', 'Orphan', 'SelectivelyOrphan'])
        .optional()
        .describe('Delete the objects (the default), leave them all, or leave some.'),
      selectivelyOrphans: z
        .object({ orphaningRules: z.array(resourceIdentifier).optional() })
        .optional()
        .describe('The objects that SelectivelyOrphan leaves.'),
      ttlSecondsAfterFinished: z.int32().optional().describe('Refused.'),
    })
    .meta({
      'x-kubernetes-validations': [
        {
          rule: '!has(self.ttlSecondsAfterFinished)',
          message:
            'remove ttlSecondsAfterFinished: the hub would delete a work that the bundle creates again, for ever',
        },
      ],
    })
    .optional()
    .describe('What happens to objects that leave the bundle, as on a ManifestWork.'),
  executor: z
    .object({
      subject: z.object({
        type: z.enum(['ServiceAccount']),
        serviceAccount: z.object({ namespace: z.string().min(1), name: z.string().min(1) }),
      }),
    })
    .optional()
    .describe('The ServiceAccount on each cluster whose rights limit what the agent applies.'),
};
