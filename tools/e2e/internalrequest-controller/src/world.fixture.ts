import { InternalRequest, InternalServicesConfig, isCompleted } from '@keelson/api-konflux';
import { PipelineRun } from '@keelson/api-tekton';
import { keyOf, refOf } from '@keelson/kube';
import { builtService, installRemoteSide, crdSet } from '@keelson/sandbox';
import { startTekton, tektonCrds } from '@keelson/sandbox/stand-ins/tekton';
import { sharedSandbox } from '@keelson/testing/vitest';
import { vi } from 'vitest';

export const RELEASE = builtService('internalrequest-controller');
export const SERVICE_NAMESPACE = 'internal-services';
export const FINALIZER = 'internal-services.appstudio.openshift.io/pipelinerun-cleanup';
export const CATALOG = 'https://git.example.com/release/catalog.git';
export const CONFIG = { namespace: SERVICE_NAMESPACE, name: 'config' };
const allowList = ['tenant', 'platform', ...Array.from({ length: 300 }, (_, n) => `tenant-${n}`)];

/** Parameters for a run that lasts until `finish` is called. */
export const held = { standInSeconds: '3000' };

/** The controller's writes, as the fault proxy matches them. */
export const createRun = { verb: 'create', resource: 'pipelineruns' };
export const startRun = { verb: 'patch', resource: 'pipelineruns' };
export const writeStatus = { verb: 'patch', subresource: 'status' };

export function pipeline(resolver, params) {
  const list = Object.entries(params).map(([name, value]) => ({ name, value }));
  return { pipelineRef: { resolver, params: list } };
}

export const git = (params = {}) =>
  pipeline('git', { url: CATALOG, revision: 'main', pathInRepo: 'pipelines/sign.yaml', ...params });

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
    /** Every run that has ever started for a request of this name. */
    runsOf: (request) => tekton.runs().filter(isFor(request)),
    storedRunsOf,
  };
}

const clusters = {
  hub: { crds: [crdSet({ upstream: 'konflux/internalrequests.yaml' })] },
  local: { crds: [tektonCrds, crdSet({ upstream: 'konflux/internalservicesconfigs.yaml' })] },
};

/**
 * Requests on `hub`, and the controller with Tekton on `local`, each side installed from the chart.
 * Both connections go through a fault proxy.
 */
export const useWorld = sharedSandbox({ clusters, nats: true }, async (world) => {
  const { hub, local } = world;
  const namespace = SERVICE_NAMESPACE;
  const [tekton, side] = await Promise.all([
    startTekton(local),
    installRemoteSide({ remote: hub, local }, { namespace, acceptCallsFrom: ['hub'], proxy: true }),
  ]);
  // Without a Lease to wait out, a killed controller is back at once.
  const values = { ...side.values, allowedRevisions: ['main'], leaderElection: { enabled: false } };
  const service = await local.install({ ...RELEASE, namespace, values, proxy: true });
  const configure = (spec = {}) =>
    local.apply({
      apiVersion: InternalServicesConfig.apiVersion,
      kind: InternalServicesConfig.kind,
      metadata: CONFIG,
      spec: { allowList, allowedGitResolverURLs: [CATALOG], ...spec },
    });
  await configure();
  const client = clientOf(hub, local, tekton);
  Object.assign(world, { tekton, service, remote: side.identity, configure, ...client });
});
