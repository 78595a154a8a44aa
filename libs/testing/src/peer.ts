import { connectBus } from '@keelson/bus';
import type { SandboxCluster } from './cluster.ts';

/** Joins the sandbox's bus under a cluster's name, to call or to play a service, until `beside` stops. */
export async function connectPeer(
  beside: SandboxCluster,
  clusterName: string,
  member?: Parameters<typeof connectBus>[1],
): ReturnType<typeof connectBus> {
  const peer = await connectBus({ natsUrl: beside.natsUrl, clusterName }, member);
  beside.onStop(() => peer.close());
  return peer;
}
