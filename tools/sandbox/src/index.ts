export type { SandboxCluster } from './cluster.ts';
export { type CrdSet, smallCrd, upstreamDir } from './crds.ts';
export type { Identity } from './identity.ts';
export { builtService, CLI, fromRoot } from './paths.ts';
export { connectPeer } from './peer.ts';
export { installRemoteSide } from './remote-side.ts';
export { type Sandbox, type SandboxOptions, startSandbox } from './sandbox.ts';
export type { Replica } from './service/replica.ts';
export type { InstallOptions, Service } from './service/service.ts';
