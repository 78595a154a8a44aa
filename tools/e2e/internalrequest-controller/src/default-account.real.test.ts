import { PipelineRun } from '@keelson/api-tekton';
import { expect, it } from 'vitest';
import { conditionOf, git, soon, useWorld } from './world.fixture.ts';

const world = useWorld();

async function setTektonsAccount(name) {
  const patch = JSON.stringify({ data: { 'default-service-account': name } });
  await world.local.kubectl([
    'patch',
    'configmap/config-defaults',
    '-n=tekton-pipelines',
    '--patch',
    patch,
  ]);
  const { apiVersion, kind, plural } = PipelineRun;
  const trial = { apiVersion, kind, metadata: { name: 'trial' }, spec: git() };
  await soon(async () => {
    const path = `/apis/${apiVersion}/namespaces/default/${plural}?dryRun=All`;
    const { spec } = await world.local.plane.api.post(path, trial);
    expect(spec.taskRunTemplate.serviceAccountName).toBe(name);
  });
}

it('the account that Tekton fills in is held to the list too', async ({ onTestFinished }) => {
  onTestFinished(() => setTektonsAccount('default'));
  await setTektonsAccount('builder');
  const request = await world.submit();
  expect(conditionOf(await world.settled(request))).toMatchObject({
    reason: 'Rejected',
    message: expect.stringContaining('"builder" is not permitted'),
  });
  await soon(async () => expect(await world.storedRunsOf(request)).toEqual([]));
  expect(world.runsOf(request)).toEqual([]);
});
