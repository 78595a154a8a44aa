import { builtService, installRemoteSide, crdSet } from '@keelson/sandbox';
import {
  certManagerCrds,
  type CertManager,
  gatewayApiCrds,
  startCertManager,
} from '@keelson/sandbox/stand-ins/cert-manager';
import { type GitLabHealth, startGitLabHealth } from '@keelson/sandbox/stand-ins/gitlab-health';
import { type Kubelet, startKubelet } from '@keelson/sandbox/stand-ins/kubelet';
import {
  type Ocm,
  ocmAgentCrds,
  ocmHubCrds,
  startOcm,
  type WorkAgent,
} from '@keelson/sandbox/stand-ins/ocm';
import { startTekton, tektonCrds, type Tekton } from '@keelson/sandbox/stand-ins/tekton';
import type { NatsOptions } from '@keelson/servers';
import {
  mergeValues,
  type Sandbox,
  type SandboxCluster,
  type Service,
  startSandbox,
  type Values,
} from '@keelson/testing';

/** The namespace on the hub that holds bundles and requests. */
export const PLATFORM = 'platform';
const SYSTEM = 'keelson-system';

export interface FleetOptions {
  readonly directory?: string;
  readonly nats?: NatsOptions;
  /** Laid over the values of each release that runs a service. */
  readonly values?: (cluster: string, chart: string) => Values;
  /** Hears that the servers are up, before anything is installed on them. */
  readonly onServers?: (sandbox: Sandbox) => unknown;
}

export interface Edge {
  readonly cluster: SandboxCluster;
  readonly agent: WorkAgent;
  readonly kubelet: Kubelet;
  readonly gitlab: GitLabHealth;
  readonly certManager: CertManager;
}

/** A hub, a private cluster and two edge clusters, with every service and stand-in running. */
export interface Fleet {
  readonly sandbox: Sandbox;
  readonly hub: SandboxCluster;
  readonly private: SandboxCluster;
  readonly edges: readonly [Edge, Edge];
  readonly ocm: Ocm;
  readonly tekton: Tekton;
  /** Every release that runs a process. */
  readonly services: readonly Service[];
}

type Run = (cluster: SandboxCluster, chart: string, values?: Values) => Promise<void>;

export async function startFleet(options: FleetOptions = {}): Promise<Fleet> {
  const edge = {
    crds: [ocmAgentCrds, gatewayApiCrds, certManagerCrds, crdSet({ upstream: 'kuadrant' })],
  };
  const sandbox = await startSandbox({
    directory: options.directory,
    nats: options.nats ?? true,
    clusters: {
      hub: { crds: [ocmHubCrds, crdSet({ upstream: 'konflux/internalrequests.yaml' })] },
      private: { crds: [tektonCrds, crdSet({ upstream: 'konflux/internalservicesconfigs.yaml' })] },
      'edge-1': edge,
      'edge-2': edge,
    },
  });
  const { hub, private: privateCluster, 'edge-1': first, 'edge-2': second } = sandbox.clusters;
  const services: Service[] = [];
  const run: Run = async (cluster, name, own = {}) => {
    const values = mergeValues(own, options.values?.(cluster.name, name) ?? {});
    services.push(await cluster.install({ ...builtService(name), values }));
  };

  try {
    await options.onServers?.(sandbox);
    await hub.ensureNamespace(PLATFORM);
    const ocm = await startOcm(hub);
    const [tekton, ...edges] = await Promise.all([
      startTekton(privateCluster),
      startEdge(first, ocm, run),
      startEdge(second, ocm, run),
    ]);
    await Promise.all([
      ocm.bind(PLATFORM),
      run(hub, 'work-distributor'),
      startRequests(hub, privateCluster, run),
    ]);
    // So that deleting a namespace, or an owner, works here as it does anywhere.
    const cleaners = ['garbage-collector-controller', 'namespace-controller'];
    await Promise.all([hub, privateCluster].map((cluster) => cluster.startControllers(cleaners)));
    return { sandbox, hub, private: privateCluster, edges, ocm, tekton, services };
  } catch (error) {
    await sandbox.stop();
    throw error;
  }
}

async function startEdge(cluster: SandboxCluster, ocm: Ocm, run: Run): Promise<Edge> {
  await Promise.all([run(cluster, 'tls-controller'), run(cluster, 'gitlab-status')]);
  await cluster.startControllers();
  const gitlab = await startGitLabHealth(cluster);
  return {
    cluster,
    gitlab,
    kubelet: await startKubelet(cluster, { application: gitlab }),
    certManager: await startCertManager(cluster),
    agent: await ocm.join(cluster.name, cluster, { labels: { env: 'production' } }),
  };
}

/** The controller runs on the private cluster, and reaches out to the hub with a kubeconfig. */
async function startRequests(hub: SandboxCluster, home: SandboxCluster, run: Run): Promise<void> {
  const name = 'internalrequest-controller';
  const { values } = await installRemoteSide(
    { remote: hub, local: home },
    { namespace: SYSTEM, acceptCallsFrom: [hub.name] },
  );
  await run(home, name, { ...values, allowedRevisions: ['main'] });
  await home.applyFile(`docs/examples/${name}/config.yaml`, { namespace: SYSTEM });
}
