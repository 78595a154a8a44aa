import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  type ControlPlane,
  type CrdSource,
  type NatsOptions,
  type NatsServer,
  Servers,
  writeKubeconfig,
} from '@keelson/servers';
import { destination, pino } from 'pino';
import { SandboxCluster } from './cluster.ts';
import { Watchdog } from './watchdog.ts';

/** A CRD, a file or folder of them, or a function that gives several when the cluster starts. */
export type Crds = CrdSource | (() => readonly CrdSource[]);

interface ClusterOptions {
  readonly crds?: readonly Crds[];
  /** More flags for kube-apiserver. */
  readonly flags?: readonly string[];
}

export interface SandboxOptions<Name extends string> {
  /** Only these are started. */
  readonly clusters: Readonly<Record<Name, ClusterOptions>>;
  readonly nats?: boolean | NatsOptions;
  /** Keep the audit log that `requests` and `writes` read. Default true. */
  readonly audit?: boolean;
  /** Where logs go, to outlast the sandbox. Default: a temporary folder. */
  readonly directory?: string;
}

export interface Sandbox<Name extends string = string> {
  readonly clusters: Readonly<Record<Name, SandboxCluster>>;
  /** Throws unless NATS was asked for. */
  readonly nats: NatsServer;
  readonly servers: Servers;
  readonly watchdog: Watchdog;
  /** The path of a kubeconfig with an administrator's context for each cluster. */
  readonly kubeconfig: string;
  /** Holds `logs/`. */
  readonly directory: string;
  /** The last lines of each service and real program, and of the stand-ins. */
  logs(lines?: number): string;
  stop(): Promise<void>;
}

/** Starts real control planes and NATS, on loopback and free ports. */
export async function startSandbox<Name extends string>(
  options: SandboxOptions<Name>,
): Promise<Sandbox<Name>> {
  const servers = await Servers.open({ directory: options.directory });
  try {
    const natsOptions = options.nats === true ? {} : options.nats;
    const [nats, ...planes] = await Promise.all([
      natsOptions ? servers.nats(natsOptions) : undefined,
      ...Object.entries<ClusterOptions>(options.clusters).map(async ([name, { crds, flags }]) => {
        const sources = (crds ?? []).flatMap((each) =>
          typeof each === 'function' ? (each as () => CrdSource[])() : each,
        );
        const plane = await servers.controlPlane(name, { audit: options.audit, flags });
        await plane.installCrds(sources);
        return plane;
      }),
    ]);
    return assemble(servers, planes, nats);
  } catch (error) {
    await servers.stop();
    throw error;
  }
}

function assemble(servers: Servers, planes: ControlPlane[], nats?: NatsServer): Sandbox {
  const standInLog = join(servers.directory, 'logs', 'stand-ins.log');
  const logger = pino({ base: null }, destination({ dest: standInLog, sync: true }));
  const watchdog = new Watchdog();
  const surroundings = { servers, watchdog, logger, natsUrl: nats?.url };
  const clusters = planes.map((plane) => new SandboxCluster(plane, surroundings));
  const contexts = planes.map(({ name, url, ca, adminToken }) => ({
    name,
    server: url,
    ca,
    token: adminToken,
  }));
  // It holds credentials, so it goes among the files that never outlast the servers.
  const privateFolder = planes[0] ? dirname(dirname(planes[0].kubeconfig)) : servers.directory;

  return {
    clusters: Object.fromEntries(clusters.map((cluster) => [cluster.name, cluster])),
    get nats() {
      if (!nats) throw new Error('This sandbox has no NATS: start it with `nats: true`.');
      return nats;
    },
    servers,
    watchdog,
    kubeconfig: writeKubeconfig(join(privateFolder, 'kubeconfig'), contexts),
    directory: servers.directory,
    logs: (lines = 30) =>
      clusters
        .flatMap((cluster) => cluster.services)
        .map((service) => ({ name: service.name, text: service.logs() }))
        .concat(
          clusters
            .flatMap((cluster) => cluster.programs)
            .map(({ process }) => ({ name: process.name, text: process.log() })),
        )
        .concat({ name: 'stand-ins', text: readFileSync(standInLog, 'utf8') })
        .filter(({ text }) => text)
        .flatMap(({ name, text }) => [`--- ${name}`, ...text.trimEnd().split('\n').slice(-lines)])
        .join('\n'),
    async stop() {
      watchdog.releaseAll();
      await Promise.all(clusters.map((cluster) => cluster.close()));
      await servers.stop();
    },
  };
}
