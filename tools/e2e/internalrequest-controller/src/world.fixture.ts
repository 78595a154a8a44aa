import { InternalRequest, InternalServicesConfig, isCompleted } from '@keelson/apis/konflux';
import { PipelineRun } from '@keelson/apis/tekton';
import { keyOf, refOf } from '@keelson/kube';
import { startSandbox } from '@keelson/sandbox';
import { startTekton, tektonCrds } from '@keelson/sandbox/stand-ins/tekton';
import { afterAll, beforeAll, beforeEach, vi } from 'vitest';

export const chart = 'helm/internalrequest-controller';
export const bundle = 'apps/internalrequest-controller/dist/main.js';
export const SERVICE_NAMESPACE = 'internal-services';
export const FINALIZER = 'internal-services.appstudio.openshift.io/pipelinerun-cleanup';
export const CATALOG = 'https://git.example.com/release/catalog.git';
export const CONFIG = { namespace: SERVICE_NAMESPACE, name: 'config' };
const allowList = ['tenant', ...Array.from({ length: 80 }, (_, n) => `tenant-${n}`)];

/** Parameters for a run that lasts until `finish` is called. */
export const held = { standInSeconds: '3000' };

export function pipeline(resolver, params) {
  const list = Object.entries(params).map(([name, value]) => ({ name, value }));
  return { pipelineRef: { resolver, params: list } };
}

export const git = (params = {}) =>
  pipeline('git', { url: CATALOG, revision: 'main', pathInRepo: 'ci/sign.yaml', ...params });

/** Waits until the expectations in `check` hold. */
export const soon = (check) => vi.waitFor(check, { timeout: 60_000 });

export const conditionOf = (request) => request.status?.conditions?.[0];

/** What a test does and sees as a client on one cluster, while its runs are on `local`. */
export function clientOf(remote, local, tekton) {
  const isFor = (request) => (run) =>
    run.metadata.annotations?.['operator-sdk/primary-resource'] === keyOf(request);
  const waitFor = (request, test) => remote.waitFor(InternalRequest, request.metadata, test);
  const storedRunsOf = async (request) =>
    (await local.list(PipelineRun, { namespace: SERVICE_NAMESPACE })).filter(isFor(request));
  return {
    /** Makes a request, in an allowed namespace of its own unless given one. */
    submit: async (spec = {}, metadata = {}) =>
      remote.create({
        apiVersion: InternalRequest.apiVersion,
        kind: InternalRequest.kind,
        metadata: {
          name: 'sign',
          ...metadata,
          namespace: metadata.namespace ?? (await remote.createNamespace('tenant')),
        },
        ...(spec && { spec: { pipeline: git(), ...spec } }),
      }),
    current: (request) => remote.get(InternalRequest, request.metadata),
    /** Waits until the request runs, and gives its run once Tekton has started it. */
    running: async (request) => {
      const { status } = await waitFor(request, (it) => conditionOf(it)?.reason === 'Running');
      return local.waitFor(
        PipelineRun,
        refOf(status.pipelineRun),
        (it) => it.status?.childReferences,
      );
    },
    /** Waits until the controller has nothing more to do for the request. */
    settled: (request) =>
      waitFor(request, (it) => isCompleted(it) && !it.metadata.finalizers?.includes(FINALIZER)),
    /** Every run that there has ever been for a request of this name. */
    runsOf: (request) => tekton.runs().filter(isFor(request)),
    storedRunsOf,
  };
}

/**
 * Requests on `hub`, and the controller with the Tekton stand-in on `local`, each side installed
 * from the chart. Both connections go through a fault proxy.
 */
async function startWorld({ values = {}, nats = false, upstreamCrds = true }) {
  const konflux = (file) => (upstreamCrds ? [{ upstream: `konflux/${file}.yaml` }] : []);
  const sandbox = await startSandbox({
    clusters: {
      hub: { crds: konflux('internalrequests') },
      local: { crds: [tektonCrds, ...konflux('internalservicesconfigs')] },
    },
    nats,
  });
  const { hub, local } = sandbox.clusters;
  try {
    const remoteSide = { remoteSideOnly: true, acceptCallsFrom: values.acceptCallsFrom ?? [] };
    const [tekton] = await Promise.all([
      startTekton(local),
      hub.install({ chart, values: remoteSide }),
      local.ensureNamespace(SERVICE_NAMESPACE),
    ]);
    const account = { namespace: 'keelson-system', serviceAccount: 'internalrequest-controller' };
    const remote = await hub.connectAs({ ...account, proxy: true });
    await local.apply({
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { namespace: SERVICE_NAMESPACE, name: 'hub' },
      stringData: { kubeconfig: remote.kubeconfig },
    });
    const service = await local.install({
      chart,
      bundle,
      namespace: SERVICE_NAMESPACE,
      values: { remoteKubeconfig: { secretName: 'hub' }, ...values },
      proxy: true,
    });
    const configure = (spec = {}) =>
      local.apply({
        apiVersion: InternalServicesConfig.apiVersion,
        kind: InternalServicesConfig.kind,
        metadata: CONFIG,
        spec: { allowList, ...spec },
      });
    await configure();
    const client = clientOf(hub, local, tekton);
    return { sandbox, hub, local, tekton, service, remote, configure, ...client };
  } catch (error) {
    await sandbox.stop();
    throw error;
  }
}

/** One world for a whole file. A test that fails prints the logs. */
export function useWorld(options = {}) {
  const world = {};
  beforeAll(async () => void Object.assign(world, await startWorld(options)));
  afterAll(() => world.sandbox?.stop());
  beforeEach(({ onTestFailed }) => onTestFailed(() => console.error(world.sandbox.logs(15))));
  return world;
}
