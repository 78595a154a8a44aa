// What the controller counts on Tekton for. These hold the stand-in to the real programs.
import { PipelineRun, TaskRun } from '@keelson/api-tekton';
import { describe, expect, it } from 'vitest';
import { conditionOf, git, held, SERVICE_NAMESPACE, useWorld } from './world.fixture.ts';

const world = useWorld();

async function create({ params = {}, ...spec } = {}) {
  const { metadata } = await world.local.create({
    apiVersion: PipelineRun.apiVersion,
    kind: PipelineRun.kind,
    metadata: { generateName: 'plain-', namespace: SERVICE_NAMESPACE },
    spec: {
      ...git(),
      params: Object.entries(params).map(([name, value]) => ({ name, value })),
      ...spec,
    },
  });
  return metadata;
}

const reaches = (run, reason) =>
  world.local.waitFor(PipelineRun, run, (it) => conditionOf(it)?.reason === reason);
const taskOf = (run) => ({ namespace: run.namespace, name: `${run.name}-sign` });
const taskEnding = async (run) =>
  conditionOf(
    await world.local.waitFor(TaskRun, taskOf(run), (it) => conditionOf(it)?.status === 'False'),
  );
const setStatus = (run, status) => world.local.patch(PipelineRun, run, { spec: { status } });

describe.concurrent('Tekton', () => {
  it('starts no task and no clock for a pending run, and resolves it once it is let go', async () => {
    const run = await create({ status: 'PipelineRunPending' });
    expect(Object.keys((await reaches(run, 'PipelineRunPending')).status)).toEqual(['conditions']);
    expect(await world.local.get(TaskRun, taskOf(run))).toBeUndefined();

    await setStatus(run, null);
    expect((await reaches(run, 'Succeeded')).status).toMatchObject({
      conditions: [{ message: 'Tasks Completed: 1 (Failed: 0, Cancelled 0), Skipped: 0' }],
      results: [{ name: 'result', value: 'Success' }],
    });
    await expect(setStatus(run, 'Cancelled')).rejects.toThrow('no updates are allowed');
  });

  it('gives only the results that the pipeline declares', async () => {
    const run = await create({ params: { standInResults: '{"result":"a","other":"b"}' } });
    const { status } = await reaches(run, 'Succeeded');
    expect(status.results).toEqual([{ name: 'result', value: 'a' }]);
  });

  it.each([
    [{ url: 'https://git.example.com/absent.git' }, 'error resolving repository'],
    [{ revision: 'absent' }, "couldn't find remote ref absent"],
    [{ pathInRepo: 'absent.yaml' }, 'error opening file "absent.yaml": file does not exist'],
  ])('fails a run whose pipeline is not at %j', async (source, cause) => {
    const ended = await reaches(await create(git(source)), 'CouldntGetPipeline');
    expect(conditionOf(ended)).toMatchObject({
      status: 'False',
      message: expect.stringContaining(cause),
    });
  });

  it('fails the task of an account that does not exist', async () => {
    const run = await create({ taskRunTemplate: { serviceAccountName: 'absent' } });
    await reaches(run, 'Failed');
    expect(await taskEnding(run)).toMatchObject({
      reason: 'PodCreationFailed',
      message: expect.stringContaining('serviceaccounts "absent" not found'),
    });
  });

  it('cancels a run and its task, and lets no started run be pending again', async () => {
    const run = await create({ params: held });
    await reaches(run, 'Running');
    await expect(setStatus(run, 'PipelineRunPending')).rejects.toThrow('cannot be Pending');
    await setStatus(run, 'Cancelled');
    expect(conditionOf(await reaches(run, 'Cancelled')).message).toBe(
      `PipelineRun "${run.name}" was cancelled`,
    );
    expect((await taskEnding(run)).reason).toBe('TaskRunCancelled');
  });

  it.each([
    [{ pipeline: '2s' }, 'failed to finish within "2s"'],
    [{ tasks: '2s' }, 'failed due to tasks failed to finish within "2s"'],
    [{ pipeline: '62s', finally: '1m' }, 'failed due to tasks failed to finish within "2s"'],
  ])('times a run out by %j', async (timeouts, complaint) => {
    const run = await create({ params: held, timeouts });
    expect(conditionOf(await reaches(run, 'PipelineRunTimeout'))).toMatchObject({
      status: 'False',
      message: `PipelineRun "${run.name}" ${complaint}`,
    });
  });
});
