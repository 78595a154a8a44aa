import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InternalRequest, InternalServicesConfig } from '@keelson/api-konflux';
import { PipelineRun } from '@keelson/api-tekton';
import { upstreamDir } from '@keelson/sandbox';
import { loadAll } from 'js-yaml';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { conditionOf, soon, useWorld } from './world.fixture.ts';

const world = useWorld();

// Compares what we write with objects captured from konflux-ci/internal-services.
describe.runIf(upstreamDir)('beside what upstream wrote', () => {
  // They name repositories that do not exist.
  beforeAll(() => world.configure({ allowedGitResolverURLs: ['*'] }));
  afterAll(() => world.configure());
  // The test ends each run itself. Vitest calls the function that this returns at the end.
  beforeAll(() => world.tekton.pause());

  const observed = (file) => loadAll(readFileSync(join(upstreamDir, 'observed', file), 'utf8'));
  const timeless = (status) =>
    JSON.parse(
      JSON.stringify(status, (key, value) => (key === 'observedGeneration' ? undefined : value))
        .replace(/\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ/g, 'TIME')
        .replace(/internalrequest-\w+/, 'RUN'),
    );

  async function replay({ metadata: { name, labels }, spec }) {
    await world.hub.ensureNamespace('tenant');
    const request = await world.submit(spec, { namespace: 'tenant', name, labels });
    const running = await world.hub.waitFor(InternalRequest, request.metadata, conditionOf);
    await soon(() => expect(world.runsOf(request)).toHaveLength(1));
    const [run] = world.runsOf(request);
    await world.local.patchStatus(PipelineRun, run.metadata, {
      conditions: [{ type: 'Succeeded', status: 'True', reason: 'Succeeded' }],
      results: [{ name: 'digest', value: 'sha256:abc' }],
    });
    const done = await world.settled(request);
    return { running, run, done };
  }

  it('the run differs only in its name and four annotations', async () => {
    const documents = observed('internalrequest-with-tekton.yaml');
    const [theirs, request] = [documents[0], documents.at(-1)];
    const { run, done } = await replay(request);
    expect(run.spec).toEqual(theirs.spec);
    expect(run.metadata.namespace).toBe(theirs.metadata.namespace);
    expect(run.metadata.labels).toEqual(theirs.metadata.labels);
    expect(run.metadata.annotations).toEqual({
      ...theirs.metadata.annotations,
      'keelson.dev/request-uid': done.metadata.uid,
      'keelson.dev/request-generation': '1',
      'keelson.dev/controller': 'b548bb9d.redhat.com',
      'keelson.dev/remote-cluster': world.remote.proxy.url,
    });
    expect(run.metadata.ownerReferences ?? run.metadata.finalizers).toBeUndefined();
    expect(timeless(done.status)).toEqual(timeless(request.status));
  });

  it.each([InternalRequest, InternalServicesConfig])(
    'our $kind CRD takes the same spec',
    (kind) => {
      const file = join(upstreamDir, 'crds/konflux', `${kind.plural}.yaml`);
      const essence = ({ spec: { versions, ...rest } }) => {
        const [{ schema, additionalPrinterColumns = [], ...version }] = versions;
        const { spec, status } = schema.openAPIV3Schema.properties;
        // We add a field, and columns after theirs.
        const fields = Object.keys(status.properties ?? {}).filter((name) => name !== 'waiting');
        const kept = [rest, version, additionalPrinterColumns.slice(0, 2), spec, fields.sort()];
        const plain = (key, value) =>
          key === 'description' ? undefined : key === 'required' ? value.toSorted() : value;
        return JSON.parse(JSON.stringify(kept, plain));
      };
      expect(essence(kind.definition())).toEqual(essence(loadAll(readFileSync(file, 'utf8'))[0]));
    },
  );

  it('the status is the same while running and at the end', async () => {
    const versions = observed('internalrequest.yaml');
    const { running, done } = await replay({
      ...versions[0],
      spec: { ...versions[0].spec, serviceAccount: 'default' },
    });
    expect(running.metadata.finalizers).toEqual(versions[3].metadata.finalizers);
    expect(timeless(running.status)).toEqual(timeless(versions[3].status));
    expect(timeless(done.status)).toEqual(timeless(versions[4].status));
  });
});
