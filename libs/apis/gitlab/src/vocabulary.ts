/** In the order of `status.componentStatuses`. */
export const COMPONENT_NAMES = [
  'ApplicationServer',
  'JobProcessor',
  'Gitaly',
  'GitalyRouter',
  'Database',
  'Redis',
  'ObjectStorage',
  'GitShell',
  'ContainerRegistry',
  'AgentServer',
  'Pages',
  'Mailroom',
  'Toolbox',
  'MetricsExporter',
  'Spamcheck',
  'IngressController',
  'GatewayController',
  'GatewayProxy',
  'Runner',
  'CodeSearch',
  'SecretsManager',
  'GeoLogCursor',
  'Prometheus',
  'CertManager',
] as const;

export type ComponentName = (typeof COMPONENT_NAMES)[number];

/** The backends that GitLab's readiness endpoint reports on. */
export const CHECKED_BACKENDS = ['Database', 'Redis', 'Gitaly'] as const;

export type CheckedBackend = (typeof CHECKED_BACKENDS)[number];

/** What can be wrong with a pod, the most telling first. */
export const POD_REASONS = [
  'InvalidImageName',
  'ImagePullBackOff',
  'CreateContainerConfigError',
  'CreateContainerError',
  'Unschedulable',
  'OOMKilled',
  'CrashLoopBackOff',
  'Starting',
] as const;

export type PodReason = (typeof POD_REASONS)[number];

const BACKEND_REASONS = [
  'DatabaseNotResponding',
  'RedisNotResponding',
  'GitalyNotResponding',
  'ObjectStorageNotResponding',
] as const;

export type BackendReason = (typeof BACKEND_REASONS)[number];

export const WAITING_REASONS = [
  'NotFound',
  'Removed',
  'ScaledToZero',
  'ReplicaFailure',
  ...POD_REASONS,
  ...BACKEND_REASONS,
  'ApplicationServerNotResponding',
  'MigrationsRunning',
  'MigrationsFailed',
] as const;

export type WaitingReason = (typeof WAITING_REASONS)[number];

const MIGRATION_REASONS = [
  'MigrationsRunning',
  'PostMigrationsPending',
  'MigrationsFailed',
] as const;
const BACKGROUND_REASONS = ['BackgroundMigrationsRunning', 'BackgroundMigrationsFailed'] as const;
const BACKGROUND_UNKNOWN_REASONS = ['NoToken', 'NotChecked', 'AdminAPIUnavailable'] as const;

/**
 * Every condition, in the order of `status.conditions`, with the reasons for each status. While the
 * workloads cannot be read, the others are `ObservationFailed` along with Ready.
 */
export const GITLAB_CONDITIONS = {
  Initialized: { True: ['InstallationFound'], False: ['InstallationNotFound'], Unknown: [] },
  PersistentBackendsReady: {
    True: ['BackendsReady'],
    False: BACKEND_REASONS,
    Unknown: ['ExternalNotObserved'],
  },
  GitalyReady: {
    True: ['GitalyResponding'],
    False: ['GitalyNotResponding'],
    Unknown: ['ExternalNotObserved'],
  },
  MigrationsComplete: {
    True: ['MigrationsSucceeded', 'NoMigrationsJob'],
    False: MIGRATION_REASONS,
    Unknown: ['NoMigrationsJob'],
  },
  BackgroundMigrationsComplete: {
    True: ['BackgroundMigrationsFinished'],
    False: BACKGROUND_REASONS,
    Unknown: BACKGROUND_UNKNOWN_REASONS,
  },
  Progressing: {
    True: ['Upgrading', 'RollingOut', 'RolloutPaused'],
    False: ['UpToDate', 'ProgressDeadlineExceeded', 'VersionMismatch'],
    Unknown: ['VersionUnknown'],
  },
  Degraded: {
    True: [
      'MigrationsFailed',
      'RolloutStalled',
      'ProbeTimedOut',
      'BackgroundMigrationsFailed',
      'OptionalComponentDown',
      'ReplicasUnavailable',
    ],
    False: ['AsExpected'],
    Unknown: [],
  },
  Upgradeable: {
    True: ['UpgradeAllowed'],
    False: [
      'RequiredStopSkipped',
      'Downgrade',
      'Upgrading',
      ...MIGRATION_REASONS,
      ...BACKGROUND_REASONS,
    ],
    Unknown: ['VersionUnknown', 'NoMigrationsJob', ...BACKGROUND_UNKNOWN_REASONS],
  },
  TLSReady: {
    True: ['PolicyEnforced'],
    False: ['PolicyNotEnforced', 'PolicyNotFound'],
    Unknown: ['PolicyNotObserved'],
  },
  Ready: {
    True: ['Serving'],
    False: ['InstallationNotFound', ...WAITING_REASONS],
    Unknown: ['ObservationFailed'],
  },
} as const;

type Conditions = typeof GITLAB_CONDITIONS;
type Status = 'True' | 'False' | 'Unknown';

export type GitLabConditionType = keyof Conditions;

/** A condition before it is timed. Only a reason that belongs to the type and status compiles. */
export type GitLabCondition<T extends GitLabConditionType = GitLabConditionType> = {
  [Type in T]: {
    [S in Status]: { type: Type; status: S; reason: Conditions[Type][S][number]; message: string };
  }[Status];
}[T];
