import { InternalRequest } from '@keelson/api-konflux';
import { builtService, crdSet } from '@keelson/sandbox';
import { startTekton, tektonCrds } from '@keelson/sandbox/stand-ins/tekton';
import { startSandbox } from '@keelson/testing';
import { afterAll, beforeAll, describe, it } from 'vitest';
import { keelson } from './story.fixture.ts';

const CONTROLLER = 'internalrequest-controller';
const CATALOG = 'https://git.example.com/release/catalog.git';
let sandbox, cluster, tekton;

beforeAll(async () => {
  sandbox = await startSandbox({
    nats: true,
    clusters: { private: { crds: [tektonCrds, crdSet({ upstream: 'konflux' })] } },
  });
  cluster = sandbox.clusters.private;
  tekton = await startTekton(cluster);
  await cluster.ensureNamespace('platform');
  const service = await cluster.install({
    ...builtService(CONTROLLER),
    values: { acceptCallsFrom: ['hub'], allowedRevisions: ['main'] },
  });
  await cluster.applyFile(`docs/examples/${CONTROLLER}/config.yaml`, service.release);
  await cluster.until('the controller answers on the bus', async () =>
    (await request('NATS', '--cluster-name=stranger')).stderr.includes('not accepted'),
  );
});
afterAll(() => sandbox?.stop());

function request(way: string, ...args: string[]) {
  const env = {
    KUBECONFIG: cluster.kubeconfig,
    KEELSON_NATS_URL: sandbox.nats.url,
    KEELSON_CLUSTER_NAME: 'hub',
  };
  const route = way === 'NATS' ? ['--to-cluster=private'] : [];
  return keelson(
    ['request', 'pipelines/sign.yaml', `--git-url=${CATALOG}`, '-n', 'platform', ...route, ...args],
    env,
  );
}

describe.concurrent.for(['Kubernetes', 'NATS'])('keelson request, through %s,', (way) => {
  it('prints the results, and runs one key once', async ({ expect }) => {
    const args = ['--key', way, '-l', `way=${way}`, '-p', 'standInResults={"result":"sha256:1"}'];
    const outcomes = await Promise.all([request(way, ...args), request(way, ...args)]);
    for (const outcome of outcomes)
      expect(outcome).toMatchObject({ code: 0, stdout: 'result=sha256:1\n' });
    expect(tekton.runs().filter(({ metadata }) => metadata.labels.way === way)).toHaveLength(1);
    expect(await request(way, '--key', way)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('another spec'),
    });
  });

  it('exits with 21 when the pipeline fails, or the namespace is not allowed', async ({
    expect,
  }) => {
    const [failed, rejected] = await Promise.all([
      request(way, '-p', 'standInFailure=No key'),
      request(way, '-n', 'default'),
    ]);
    expect(failed).toMatchObject({ code: 21, stderr: expect.stringContaining('step-sign') });
    expect(rejected).toMatchObject({ code: 21, stderr: expect.stringContaining('was rejected') });
  });

  it('exits with 124 at its timeout, and with 21 when the request is deleted', async ({
    expect,
  }) => {
    const slow = ['-p', 'standInSeconds=600'];
    const doomed = request(way, ...slow, '-l', `doomed=${way}`);
    expect((await request(way, ...slow, '--timeout=3s')).code).toBe(124);
    const [{ metadata }] = await cluster.until('the run has started', async () => {
      const found = await cluster.list(InternalRequest, { labelSelector: `doomed=${way}` });
      return found[0]?.status?.pipelineRun && found;
    });
    await cluster.delete(InternalRequest, metadata);
    expect((await doomed).code).toBe(21);
  });

  it('exits with 1 for a namespace that does not exist', async ({ expect }) => {
    expect(await request(way, '-n', 'nowhere')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('"nowhere" not found'),
    });
  });
});
