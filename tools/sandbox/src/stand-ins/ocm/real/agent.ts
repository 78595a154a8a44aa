import { RealProgram } from '../../../real/program.ts';
import type { AgentBackEnd, AgentSettings } from '../agent-api.ts';
import { AGENT_ACCOUNT } from '../rights.ts';
import { controllerFlags } from './hub.ts';
import { HubRelay } from './hub-relay.ts';

/** It polls for its feedback, and polling any faster would keep a core busy. */
const SHORTEST_INTERVAL_MS = 400;

/** OCM's own work agent. It reaches its cluster directly, and the hub through a relay. */
export async function startRealAgent(settings: AgentSettings): Promise<AgentBackEnd> {
  const { hub, name, cluster, prefix, feedbackLagMs = 0 } = settings;
  const intervalMs = settings.statusSyncIntervalMs ?? Math.max(feedbackLagMs, SHORTEST_INTERVAL_MS);
  const relay = await HubRelay.start(hub, prefix);
  const hubKubeconfig = hub.plane.writeKubeconfig(`${name}-agent.kubeconfig`, {
    server: relay.url,
    token: await admit(settings),
  });
  const flags = await controllerFlags(cluster, AGENT_ACCOUNT.namespace);
  const program = await RealProgram.run(cluster, {
    file: 'ocm/work',
    name: `${name}-work-agent`,
    namespace: AGENT_ACCOUNT.namespace,
    serviceAccount: AGENT_ACCOUNT.name,
    args: (kubeconfig) => [
      'agent',
      `--kubeconfig=${kubeconfig}`,
      `--spoke-cluster-name=${name}`,
      `--workload-source-config=${hubKubeconfig}`,
      `--status-sync-interval=${intervalMs}ms`,
      ...flags,
    ],
  });
  const started = (): Promise<unknown> =>
    program.process.waitFor(`the work agent of ${name} has started`, () =>
      /Starting worker.*"ManifestWorkController"/.test(program.process.log()),
    );
  await started();
  return {
    hold: (matches = () => true) => relay.hold(matches),
    // It applies every work when it starts.
    async resync() {
      await program.restart();
      await started();
    },
    async stop() {
      await program.kill();
      relay.close();
    },
  };
}

/** Gives a token with the role that OCM's registration binds for an agent, in its namespace alone. */
async function admit({ hub, name: namespace }: AgentSettings): Promise<string> {
  const metadata = { namespace, name: 'work-agent' };
  const apiGroup = 'rbac.authorization.k8s.io';
  await hub.apply({ apiVersion: 'v1', kind: 'ServiceAccount', metadata });
  await hub.apply({
    apiVersion: `${apiGroup}/v1`,
    kind: 'RoleBinding',
    metadata,
    roleRef: { apiGroup, kind: 'ClusterRole', name: 'open-cluster-management:managedcluster:work' },
    subjects: [{ kind: 'ServiceAccount', ...metadata }],
  });
  return hub.plane.serviceAccountToken(namespace, metadata.name);
}
