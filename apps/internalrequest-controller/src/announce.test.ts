import { expect, it } from 'vitest';
import { describeRequest } from './announce.ts';
import { aRequest, CREATED } from './objects.fixture.ts';

const succeeded = (metadata, observedGeneration) => {
  const request = aRequest({ phase: 'Succeeded', ...metadata });
  Object.assign(request.status.conditions[0], { observedGeneration });
  return request;
};

it.each([
  ['its spec is the one that ran', succeeded({}, 1), 'Ready'],
  ['an older release ran it', succeeded({}, undefined), 'Ready'],
  ['it is being deleted', succeeded({ generation: 2, deletionTimestamp: CREATED }, 1), 'Ready'],
  ['it was edited since', succeeded({ generation: 2 }, 1), 'Unknown'],
])('a success when %s', (_, request, health) => {
  expect(describeRequest(request).health).toBe(health);
});

it("a wait is announced once it has a reason, without the cluster's own words", () => {
  expect(describeRequest(aRequest())).toBeUndefined();
  const status = { waiting: { reason: 'RunNotCreated', message: 'hunter2' } };
  const description = describeRequest({ ...aRequest(), status });
  expect(description).toMatchObject({ health: 'Progressing', reason: 'RunNotCreated' });
  expect(JSON.stringify(description)).not.toContain('hunter2');
});
