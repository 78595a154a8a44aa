import { isNamespaceName } from '@keelson/kube';
import { UsageError } from './command-line.ts';
import { flag, type FlagValues } from './flag.ts';

export interface BindAddress {
  /** Default: every interface. */
  readonly host: string | undefined;
  readonly port: number;
}

function bindAddress(text: string): BindAddress | undefined {
  if (text === '0') return undefined;
  const [, bracketed, plain, port] = /^(?:\[(.+)\]|([^:]*)):(\d{1,5})$/.exec(text) ?? [];
  if (!port || Number(port) > 65_535) throw new Error('host:port, :port, or 0 for none');
  return { host: bracketed ?? (plain === '' ? undefined : plain), port: Number(port) };
}

function namespaceName(text: string): string {
  if (isNamespaceName(text)) return text;
  throw new Error('a namespace: at most 63 lower-case letters, digits and dashes');
}

/** What every operator takes. An operator's own flag of the same name replaces one. */
export const commonFlags = {
  kubeconfig: flag.string("Path of a kubeconfig; else KUBECONFIG, the pod's, or ~/.kube/config"),
  watchNamespace: flag.list('Namespace to watch; default: all', namespaceName),
  maxConcurrentReconciles: flag.integer('Passes at once, per controller', 16, { min: 1 }),
  metricsBindAddress: flag.custom('Address of /metrics; 0 for none', bindAddress, ':8080'),
  healthProbeBindAddress: flag.custom(
    'Address of /healthz and /readyz; 0 for none',
    bindAddress,
    ':8081',
  ),
  leaderElect: flag.boolean('Act only while holding a Lease, so that replicas can stand by'),
  leaderElectionId: flag.string("Name of the Lease; default: the operator's name"),
  leaderElectionNamespace: flag.string("Namespace of the Lease; default: the pod's"),
  leaderElectionLeaseDuration: flag.duration('How long a standby waits for a silent leader', '15s'),
  leaderElectionRenewDeadline: flag.duration('How long a leader may fail to renew', '10s'),
  leaderElectionRetryPeriod: flag.duration('Time between attempts on the Lease', '2s'),
  logLevel: flag.choice('Least level to log', ['debug', 'info', 'warn', 'error'], 'info'),
};

export type CommonFlags = FlagValues<typeof commonFlags>;

export function checkLeaseTimings(flags: CommonFlags): void {
  const { leaderElectionRenewDeadline: deadlineMs, leaderElectionRetryPeriod: retryMs } = flags;
  if (flags.leaderElectionLeaseDuration <= deadlineMs) {
    throw new UsageError(
      '--leader-election-lease-duration must be longer than --leader-election-renew-deadline',
    );
  }
  if (retryMs === 0 || deadlineMs <= 1.2 * retryMs) {
    throw new UsageError(
      '--leader-election-retry-period must be above 0, and --leader-election-renew-deadline over 1.2 times it',
    );
  }
}
