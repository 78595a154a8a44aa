import { conditionSchema, customResource, stringMapSchema, timeSchema } from '@keelson/api-schema';
import type { ObjectOf } from '@keelson/kube';
import * as z from 'zod';
import { nameSchema, namespacedNameSchema } from './name.ts';

const paramsSchema = z.array(
  z.object({
    name: z.string().describe("The parameter's name."),
    value: z.string().describe("The parameter's value."),
  }),
);

const timeoutsSchema = z.object({
  pipeline: z.string().optional().describe('For the whole run, such as 1h30m. 0 is no limit.'),
  tasks: z.string().optional().describe("For the pipeline's tasks together."),
  finally: z.string().optional().describe("For the pipeline's finally tasks together."),
});

export const internalRequestSpecSchema = z.object({
  pipeline: z
    .object({
      pipelineRef: z
        .object({
          resolver: z.string().describe('The Tekton resolver, such as git or cluster.'),
          params: paramsSchema.describe("The resolver's parameters."),
        })
        .describe('Where Tekton finds the pipeline.'),
      params: paramsSchema.optional().describe('Never reaches the run: use spec.params.'),
      serviceAccountName: nameSchema.optional().describe('Ignored: use spec.serviceAccount.'),
      timeouts: timeoutsSchema.optional().describe('Ignored: use spec.timeouts.'),
    })
    .describe('What to run.'),
  params: stringMapSchema.optional().describe("The pipeline's parameters."),
  serviceAccount: nameSchema
    .optional()
    .describe("The account for the run, in the controller's namespace."),
  timeouts: timeoutsSchema.optional().describe('How long the run may take.'),
});

const statusSchema = z.object({
  conditions: z
    .array(conditionSchema)
    .optional()
    .describe('Succeeded, with the reason Running, Succeeded, Failed or Rejected.'),
  startTime: timeSchema.optional().describe('When the run was started.'),
  completionTime: timeSchema.optional().describe('When the outcome was recorded.'),
  pipelineRun: namespacedNameSchema
    .optional()
    .describe('The run, as namespace/name. It stays after the run is deleted.'),
  results: stringMapSchema
    .optional()
    .describe("The pipeline's results. Arrays and objects are given as JSON."),
});

const SUCCEEDED = '.status.conditions[?(@.type=="Succeeded")]';

export const InternalRequest = customResource({
  group: 'appstudio.redhat.com',
  version: 'v1alpha1',
  kind: 'InternalRequest',
  plural: 'internalrequests',
  printerColumns: [
    { name: 'Succeeded', type: 'string', jsonPath: `${SUCCEEDED}.status` },
    { name: 'Reason', type: 'string', jsonPath: `${SUCCEEDED}.reason` },
  ],
  schema: z
    .object({
      spec: internalRequestSpecSchema.optional().describe('The pipeline to run, and how.'),
      status: statusSchema.optional().describe('How far the run has come, and how it ended.'),
    })
    .describe('Asks for one run of a Tekton pipeline on a cluster that its author cannot reach.'),
});

export type InternalRequest = ObjectOf<typeof InternalRequest>;
export type InternalRequestSpec = z.input<typeof internalRequestSpecSchema>;
export type InternalRequestStatus = z.input<typeof statusSchema>;
