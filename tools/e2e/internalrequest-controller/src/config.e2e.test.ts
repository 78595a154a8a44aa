import { InternalServicesConfig } from '@keelson/api-konflux';
import { PipelineRun } from '@keelson/api-tekton';
import { describe, expect, it } from 'vitest';
import { conditionOf, CONFIG, held, soon, useWorld } from './world.fixture.ts';

const world = useWorld();

// These change the one config, so nothing may run beside them.
describe('the config', () => {
  it('allows no repository until it lists one, and any once it lists *', async ({
    onTestFinished,
  }) => {
    onTestFinished(() => world.configure());
    const logged = world.service.logs().length;
    await world.configure({ allowedGitResolverURLs: undefined });
    await soon(() =>
      expect(world.service.logs().slice(logged)).toContain(
        'until you fill spec.allowedGitResolverURLs',
      ),
    );
    expect(conditionOf(await world.settled(await world.submit()))).toMatchObject({
      reason: 'Rejected',
      message: expect.stringMatching(/None is yet: .* spec.allowedGitResolverURLs/),
    });
    await world.configure({ allowedGitResolverURLs: ['*'] });
    expect(conditionOf(await world.settled(await world.submit())).reason).toBe('Succeeded');
  });

  it('may be removed in mid-run without the loss of a result', async ({ onTestFinished }) => {
    onTestFinished(() => world.configure());
    const request = await world.submit({ params: held });
    const run = await world.running(request);
    const logged = world.service.logs().length;
    await world.local.delete(InternalServicesConfig, CONFIG);
    await soon(() => expect(world.service.logs().slice(logged)).toContain('There is no Internal'));
    world.tekton.finish(run.metadata);
    expect((await world.settled(request)).status.results).toEqual({ result: 'Success' });
    expect(await world.storedRunsOf(request)).toEqual([]);
  });

  it('is explained in the log when it is misspelt or allows nobody', async ({ onTestFinished }) => {
    onTestFinished(() => world.configure());
    const { apiVersion, kind } = await world.configure({ allowList: [] });
    await world.local.apply({ apiVersion, kind, metadata: { ...CONFIG, name: 'cofnig' } });
    await soon(() => expect(world.service.logs()).toMatch(/list is empty[^]*cofnig.* is ignored/));
  });

  it('keeps runs for as long as it says debug', async () => {
    // No earlier config allows this namespace, so the request cannot run under one.
    const namespace = await world.hub.createNamespace('debug');
    await world.configure({ allowList: [namespace], debug: true, volumeClaim: { size: '5Gi' } });
    const request = await world.submit({}, { namespace });
    await world.settled(request);
    const [run] = await world.storedRunsOf(request);
    expect(run.spec.workspaces[0].volumeClaimTemplate.spec.resources.requests.storage).toBe('5Gi');
    await world.configure();
    await world.local.waitForDeletion(PipelineRun, run.metadata);
  });
});
