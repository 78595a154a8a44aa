import { busFlags } from '@keelson/bus';
import { isNamespaceName } from '@keelson/kube';
import { type CommonFlags, flag, type FlagValues, UsageError } from '@keelson/operator';
import type { Limits } from './decisions/admission.ts';

export const flags = {
  remoteClusterConfigFile: flag.string(
    'Path of a kubeconfig for the cluster where requests are made; default: this cluster',
  ),
  remoteClusterQps: flag.integer('Most calls a second to that cluster; 0 for no limit', 0),
  leaderElectionId: flag.string(
    "Name of the Lease, and this controller's mark on its runs",
    'b548bb9d.redhat.com',
  ),
  leaderElectionNamespace: flag.string('Namespace of the Lease; default: SERVICE_NAMESPACE'),
  allowedResolver: flag.list('Resolver that a request may use, or * for any; default: git'),
  allowedRevision: flag.list(
    'Git revision that a request may use, exact or ending in *, or * for any; default: none',
    revisionPattern,
  ),
  allowedServiceAccount: flag.list(
    'Service account that a request may name, or * for any; default: default',
  ),
  gitUrlParam: flag.list(
    "Pipeline parameter that, like taskGitUrl, is held to the config's allowedGitResolverURLs",
  ),
  gitRevisionParam: flag.list(
    'Pipeline parameter that, like taskGitRevision, is held to --allowed-revision',
  ),
  maxConcurrentRuns: flag.integer('Most runs at once; 0 for no cap', 500),
  maxConcurrentRunsPerNamespace: flag.integer(
    'Most runs at once for one namespace; 0 for no cap',
    100,
  ),
  acceptCallsFrom: flag.list('Cluster that may start pipelines over NATS; default: none'),
  ...busFlags,

  // Upstream's Deployments pass these. Logs are always JSON, so only the level has an effect.
  zapLogLevel: flag.custom('', zapLevel),
  zapDevel: flag.boolean(''),
  zapEncoder: flag.string(''),
  zapStacktraceLevel: flag.string(''),
  zapTimeEncoding: flag.string(''),
};

export type Settings = CommonFlags & FlagValues<typeof flags>;

export function serviceNamespaceOf({ SERVICE_NAMESPACE: name = '' }: NodeJS.ProcessEnv): string {
  if (name === '') return 'default';
  // No config could be found there, and so every request would be rejected for good.
  if (!isNamespaceName(name)) {
    throw new UsageError(
      `SERVICE_NAMESPACE is ${JSON.stringify(name)}, and must be a namespace: at most 63 lower-case letters, digits and dashes`,
    );
  }
  return name;
}

/** Where upstream's settings decide ours. */
export function configure(settings: Settings, env: NodeJS.ProcessEnv): Partial<CommonFlags> {
  return {
    leaderElectionNamespace: settings.leaderElectionNamespace ?? serviceNamespaceOf(env),
    logLevel: settings.logLevel === 'info' ? (settings.zapLogLevel ?? 'info') : settings.logLevel,
  };
}

export function limitsOf(settings: Settings): Limits {
  const { allowedResolver, allowedServiceAccount } = settings;
  return {
    resolvers: allowedResolver.length > 0 ? allowedResolver : ['git'],
    revisions: settings.allowedRevision,
    serviceAccounts: allowedServiceAccount.length > 0 ? allowedServiceAccount : ['default'],
    urlParams: settings.gitUrlParam,
    revisionParams: settings.gitRevisionParam,
  };
}

function revisionPattern(text: string): string {
  if (text.slice(0, -1).includes('*')) throw new Error('a revision, with a * only at its end');
  return text;
}

/** In zap, a number is a depth of debugging. */
function zapLevel(text: string): CommonFlags['logLevel'] {
  const level = text.toLowerCase();
  if (level === 'debug' || /^[1-9]\d*$/.test(level)) return 'debug';
  if (level === 'error' || level === 'panic') return 'error';
  if (level === 'info') return level;
  throw new Error('debug, info, error, panic or a number above 0');
}
