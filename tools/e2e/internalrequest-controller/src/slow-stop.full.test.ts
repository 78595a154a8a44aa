import { InternalRequest } from '@keelson/api-konflux';
import { PipelineRun } from '@keelson/api-tekton';
import { expect, it } from 'vitest';
import { held, useWorld } from './world.fixture.ts';

const world = useWorld();

it('a deleted request goes even if its run never stops, with one cancel across a restart', async ({
  onTestFinished,
}) => {
  const request = await world.submit({ params: held });
  const { metadata: run } = await world.running(request);
  onTestFinished(world.tekton.pause());
  await world.hub.delete(InternalRequest, request.metadata);
  await world.local.waitFor(PipelineRun, run, ({ spec }) => spec.status === 'Cancelled');
  await world.service.restart();

  await world.hub.waitForDeletion(InternalRequest, request.metadata);
  expect(await world.storedRunsOf(request)).toEqual([]);
  const writes = world.service.proxy.writes.filter(({ name }) => name === run.name);
  expect(writes.map(({ verb }) => verb)).toEqual(['create', 'patch', 'patch', 'delete']);
});
