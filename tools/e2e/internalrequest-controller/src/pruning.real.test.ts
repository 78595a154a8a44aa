import { InternalRequest } from '@keelson/api-konflux';
import { PipelineRun } from '@keelson/api-tekton';
import { beforeAll, describe, expect, it } from 'vitest';
import { conditionOf, held, SERVICE_NAMESPACE, soon, useWorld } from './world.fixture.ts';

const world = useWorld();

beforeAll(() =>
  world.local.startControllers([
    'garbage-collector-controller',
    'persistentvolumeclaim-protection-controller',
  ]),
);

/** The kinds of the objects that a run owns, directly or through its task. */
async function belongingsOf({ name, uid }) {
  const kinds = 'taskruns,pods,persistentvolumeclaims,statefulsets,resolutionrequests';
  const json = await world.local.kubectl(['get', kinds, '-n', SERVICE_NAMESPACE, '-o=json']);
  const isOwned = ({ metadata }) =>
    metadata.labels?.['tekton.dev/pipelineRun'] === name ||
    metadata.ownerReferences?.some((owner) => owner.uid === uid);
  return JSON.parse(json)
    .items.filter(isOwned)
    .map(({ kind }) => kind)
    .sort();
}

describe.concurrent('nothing that Tekton made for a run is left', () => {
  it.each([
    ['it has succeeded', ({ run }) => world.tekton.finish(run), 'Succeeded'],
    ['a pruner has deleted it', ({ run }) => world.local.delete(PipelineRun, run), 'Failed'],
    [
      'its request is deleted',
      ({ request }) => world.hub.delete(InternalRequest, request.metadata),
      undefined,
    ],
  ])('once %s', async (_, end, reason) => {
    const request = await world.submit({ params: held });
    const { metadata: run } = await world.running(request);
    await soon(async () =>
      expect(await belongingsOf(run)).toEqual([
        'PersistentVolumeClaim',
        'Pod',
        'ResolutionRequest',
        'StatefulSet',
        'TaskRun',
      ]),
    );
    await end({ request, run });
    await soon(async () =>
      expect(conditionOf((await world.current(request)) ?? {})?.reason).toBe(reason),
    );
    await soon(async () => expect(await belongingsOf(run)).toEqual([]));
  });
});
