import * as z from 'zod';

const DURATION = String.raw`0|(\d+(\.\d+)?(ms|s|m|h))+`;

const countOrPercent = z
  .unknown()
  .refine((value) => /^\d+%?$/.test(String(value)), 'must be a count, such as 2, or a percentage')
  .meta({ 'x-kubernetes-int-or-string': true, minimum: 0, pattern: String.raw`^\d+%?$` })
  .optional() as z.ZodOptional<z.ZodType<number | string, number | string>>;

const limits = {
  minSuccessTime: z
    .string()
    .regex(new RegExp(`^(${DURATION})$`))
    .optional()
    .describe('How long a cluster must stay healthy before it is done, such as 5m. Default 0.'),
  progressDeadline: z
    .string()
    .regex(new RegExp(`^(None|${DURATION})$`))
    .optional()
    .describe(
      'How long a cluster has to turn healthy before it has failed. Default 30m; None for no limit.',
    ),
  maxFailures: countOrPercent.describe(
    'No further cluster starts once more than this many have failed. A count or a percentage; default 0, but no limit for All.',
  ),
};

const mandatoryDecisionGroups = z
  .array(
    z.object({
      groupName: z.string().optional().describe('The name of a decision group of the Placement.'),
      groupIndex: z.int32().min(0).optional().describe('Its index, in place of a name.'),
    }),
  )
  .optional()
  .describe('Groups that go first, one after another, with no failure allowed.');

const TYPE_OF = {
  all: 'All',
  progressive: 'Progressive',
  progressivePerGroup: 'ProgressivePerGroup',
};

/** Open Cluster Management's rollout strategy, field for field. */
export const rolloutStrategySchema = z
  .object({
    type: z
      .enum(['All', 'Progressive', 'ProgressivePerGroup'])
      .optional()
      .describe('All at once (the default), a few clusters at a time, or group by group.'),
    all: z.object(limits).optional().describe('Settings for All.'),
    progressive: z
      .object({
        ...limits,
        mandatoryDecisionGroups,
        maxConcurrency: countOrPercent.describe(
          'How many clusters change at a time. A count or a percentage; 0, the default, means all.',
        ),
      })
      .optional()
      .describe('Settings for Progressive.'),
    progressivePerGroup: z
      .object({ ...limits, mandatoryDecisionGroups })
      .optional()
      .describe('Settings for ProgressivePerGroup.'),
  })
  // Settings under the wrong type would be ignored, and the whole fleet would change at once.
  .superRefine(({ type = 'All', ...settings }, context) => {
    for (const [field, needed] of Object.entries(TYPE_OF)) {
      if (field in settings && type !== needed) context.addIssue(`${field} needs type: ${needed}`);
    }
  })
  .meta({
    'x-kubernetes-validations': [
      {
        rule: "!has(self.progressive) || (has(self.type) && self.type == 'Progressive')",
        message: 'progressive needs type: Progressive',
      },
      {
        rule: "!has(self.progressivePerGroup) || (has(self.type) && self.type == 'ProgressivePerGroup')",
        message: 'progressivePerGroup needs type: ProgressivePerGroup',
      },
      {
        rule: "!has(self.all) || !has(self.type) || self.type == 'All'",
        message: 'all needs type: All',
      },
    ],
  });

export type RolloutStrategy = z.input<typeof rolloutStrategySchema>;
