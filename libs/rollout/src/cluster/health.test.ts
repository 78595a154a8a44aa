import { expect, it } from 'vitest';
import { object, release } from '../release/manifests.fixture.ts';
import { Edge } from './edge.fixture.ts';

const seen = { generation: 2, observed: 2 };
const healthChecks = [{ apiVersion: 'example.com/v9', kind: 'Cactus', condition: 'Ready' }];

it.each([
  ['Deployment', { ...seen, wanted: 2, total: 2, updated: 2, available: 2 }, 'Healthy', ''],
  ['Deployment', { ...seen, wanted: 0 }, 'Healthy', ''],
  [
    'Deployment',
    { generation: 2, observed: 1, progress: 'ProgressDeadlineExceeded' },
    'Progressing',
    'has not seen the change',
  ],
  [
    'Deployment',
    { ...seen, wanted: 2, total: 2, updated: 1, available: 2 },
    'Progressing',
    '1 of 2 replicas are updated',
  ],
  [
    'Deployment',
    { ...seen, wanted: 1, total: 2, updated: 1, available: 1 },
    'Progressing',
    '1 of 2 running replicas',
  ],
  [
    'Deployment',
    { ...seen, wanted: 2, total: 2, updated: 2 },
    'Progressing',
    '0 of 2 replicas are available',
  ],
  ['Deployment', { ...seen, progress: 'ProgressDeadlineExceeded' }, 'Failed', 'progress deadline'],
  [
    'Deployment',
    { ...seen, hash: 'of the earlier body' },
    'Progressing',
    'waiting for the agent to report',
  ],
  [
    'StatefulSet',
    { ...seen, wanted: 3, updated: 2, ready: 3 },
    'Progressing',
    '2 of 3 replicas are updated',
  ],
  ['StatefulSet', { ...seen, wanted: 3, updated: 1, ready: 3, partition: 2 }, 'Healthy', ''],
  [
    'StatefulSet',
    { ...seen, wanted: 3, ready: 2, strategy: 'OnDelete' },
    'Progressing',
    '2 of 3 replicas are ready',
  ],
  [
    'DaemonSet',
    { ...seen, wanted: 3, updated: 3, available: 2 },
    'Progressing',
    '2 of 3 pods are available',
  ],
  ['DaemonSet', { ...seen, wanted: 3, available: 3, strategy: 'OnDelete' }, 'Healthy', ''],
  ['Job', {}, 'Progressing', 'has not finished'],
  ['Job', { failed: 'True', message: 'too many tries' }, 'Failed', 'Job shop/x: too many tries'],
  ['CustomResourceDefinition', { accepted: 'True' }, 'Progressing', 'not established'],
  [
    'CustomResourceDefinition',
    { accepted: 'False', message: 'plural in use' },
    'Failed',
    'plural in use',
  ],
  ['Cactus', { generation: 2, status: 'True' }, 'Healthy', ''],
  [
    'Cactus',
    { generation: 2, observed: 1, status: 'True' },
    'Progressing',
    'has not seen the change',
  ],
  [
    'Cactus',
    { ...seen, conditionObserved: 1, status: 'True' },
    'Progressing',
    'has not seen the change',
  ],
  ['Cactus', { status: 'False', message: 'dry' }, 'Progressing', 'Ready is False: dry'],
])('judges a %s with %j as %s', async (kind, feedback, state, message) => {
  const edge = new Edge();
  edge.feedback.x = feedback as Record<string, string | number>;
  const step = await edge.deliver(await release([object(kind, 'x')], { healthChecks }));
  expect(step).toMatchObject({ state, message: expect.stringContaining(message) });
});

it('does not judge a revision by the failure of the one before it', async () => {
  const edge = new Edge();
  const version = (image: string) => release([object('Deployment', 'web', { spec: { image } })]);
  edge.feedback.web = { ...seen, progress: 'ProgressDeadlineExceeded' };
  await edge.deliver(await version('bad'));
  const step = await edge.next(await version('good'));
  edge.write(step);
  expect([step.state, (await edge.next(await version('good'))).state]).toEqual([
    'Progressing',
    'Progressing',
  ]);
});

it("shows the cluster's refusal, except of a Secret, which it could quote", async () => {
  const edge = new Edge();
  const both = await release([object('ConfigMap', 'a'), object('Secret', 'b')]);
  edge.applyErrors = { a: 'quota exceeded' };
  expect(await edge.deliver(both)).toMatchObject({
    state: 'Failed',
    reason: 'ApplyFailed',
    message: 'ConfigMap shop/a: quota exceeded',
  });
  edge.applyErrors = { b: 'expected string, got hunter2' };
  expect((await edge.deliver(both)).message).toMatch(
    /^Secret shop\/b: the cluster refused it: see the status of ManifestWork edge-1\/shop-\w+-0$/,
  );
});

it.each([
  [
    { type: 'Progressing', status: 'False', reason: 'ConditionRuleExpressionError' },
    'Failed',
    'RuleFailed',
  ],
  [
    { type: 'Available', status: 'False', reason: 'ResourceNotAvailable' },
    'Progressing',
    'ObjectMissing',
  ],
] as const)('does not take %j for success', async (condition, state, reason) => {
  const edge = new Edge();
  const only = await release([object('ConfigMap', 'a')]);
  await edge.deliver(only);
  edge.workOf('a').status!.resourceStatus!.manifests![0]!.conditions!.push({
    ...condition,
    message: '',
    lastTransitionTime: '',
  });
  expect(await edge.next(only)).toMatchObject({ state, reason });
});

it('needs a status entry for each manifest', async () => {
  const edge = new Edge();
  const both = await release([object('ConfigMap', 'a'), object('ConfigMap', 'b')]);
  await edge.deliver(both);
  edge.workOf('a').status!.resourceStatus!.manifests!.pop();
  expect(await edge.next(both)).toMatchObject({ state: 'Progressing' });
});

it('judges an object that the agent never rewrites without its hash', async () => {
  const edge = new Edge();
  edge.feedback.web = { ...seen, hash: 'of the first body' };
  const manifestConfigs = [
    {
      resourceIdentifier: { group: 'apps', resource: 'deployments', namespace: '*', name: 'web' },
      updateStrategy: { type: 'CreateOnly' as const },
    },
  ];
  expect(
    await edge.deliver(await release([object('Deployment', 'web')], { manifestConfigs })),
  ).toMatchObject({ state: 'Healthy' });
});

it('does not judge a revision that returns by the feedback from its earlier time', async () => {
  const edge = new Edge();
  const version = (image: string) => release([object('Deployment', 'web', { spec: { image } })]);
  const [first, second] = [await version('v1'), await version('v2')];
  await edge.deliver(first);
  const polled = edge.workOf('web').status!;
  const [applied] = polled.conditions!;
  for (const each of [second, first]) edge.write(await edge.next(each));

  const stateWhenPolledAt = async (observedGeneration: number) => {
    polled.conditions = [
      { ...applied!, observedGeneration: 3 },
      { ...applied!, type: 'Available', observedGeneration },
    ];
    edge.workOf('web').status = polled;
    return (await edge.next(first)).reason;
  };
  expect(await stateWhenPolledAt(1)).toBe('AwaitingFeedback');
  expect(await stateWhenPolledAt(3)).toBe('Healthy');
});
