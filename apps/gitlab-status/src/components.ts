import type { CheckedBackend, ComponentName, WaitingReason } from '@keelson/api-gitlab';

export type Dependency = ComponentName | 'Migrations';

export interface Component {
  /** Without it, any kind that keeps pods running. */
  readonly kind?: 'Deployment' | 'StatefulSet';
  /** The names of its charts, which are also its `app` label unless `nameOverride` is set. */
  readonly apps: readonly string[];
  /** For a Bitnami subchart: the values of `app.kubernetes.io/component` that take writes. */
  readonly writers?: readonly string[];
  /** Whether GitLab can be ready without it. `IfPresent` may live outside the release. */
  readonly need: 'Always' | 'IfPresent' | 'Optional';
  /** In the order in which they are blamed. */
  readonly dependsOn?: readonly Dependency[];
  /** The container that runs Rails, which tells the version and needs its backends at all times. */
  readonly railsContainer?: string;
  /** GitLab's own check that covers it, wherever it runs. */
  readonly checkedAs?: CheckedBackend;
  /** What those that depend on it say while it is down. */
  readonly downReason?: WaitingReason;
}

/** Envoy Gateway makes the proxies, so they have their Gateway's labels and not the release's. */
export const PROXY_APP = 'envoy';

export const COMPONENTS: Readonly<Record<ComponentName, Component>> = {
  ApplicationServer: {
    kind: 'Deployment',
    apps: ['webservice'],
    need: 'Always',
    dependsOn: ['Database', 'Redis', 'Migrations', 'GitalyRouter', 'Gitaly'],
    railsContainer: 'webservice',
    downReason: 'ApplicationServerNotResponding',
  },
  JobProcessor: {
    kind: 'Deployment',
    apps: ['sidekiq'],
    need: 'Always',
    dependsOn: ['Database', 'Redis', 'Migrations'],
    railsContainer: 'sidekiq',
  },
  Gitaly: {
    kind: 'StatefulSet',
    apps: ['gitaly'],
    checkedAs: 'Gitaly',
    need: 'IfPresent',
    downReason: 'GitalyNotResponding',
  },
  GitalyRouter: {
    kind: 'StatefulSet',
    apps: ['praefect'],
    checkedAs: 'Gitaly',
    need: 'IfPresent',
    dependsOn: ['Gitaly'],
    downReason: 'GitalyNotResponding',
  },
  Database: {
    kind: 'StatefulSet',
    apps: ['postgresql'],
    checkedAs: 'Database',
    writers: ['primary'],
    need: 'IfPresent',
    downReason: 'DatabaseNotResponding',
  },
  Redis: {
    kind: 'StatefulSet',
    apps: ['redis'],
    checkedAs: 'Redis',
    writers: ['master', 'node'],
    need: 'IfPresent',
    downReason: 'RedisNotResponding',
  },
  ObjectStorage: {
    kind: 'Deployment',
    apps: ['minio'],
    need: 'IfPresent',
    downReason: 'ObjectStorageNotResponding',
  },
  GitShell: {
    kind: 'Deployment',
    apps: ['gitlab-shell'],
    need: 'Optional',
    dependsOn: ['Gitaly', 'ApplicationServer'],
  },
  ContainerRegistry: {
    kind: 'Deployment',
    apps: ['registry'],
    need: 'Optional',
    dependsOn: ['ObjectStorage'],
  },
  AgentServer: {
    kind: 'Deployment',
    apps: ['kas'],
    need: 'Optional',
    dependsOn: ['Redis', 'ApplicationServer'],
  },
  Pages: {
    kind: 'Deployment',
    apps: ['gitlab-pages'],
    need: 'Optional',
    dependsOn: ['ApplicationServer'],
  },
  Mailroom: {
    kind: 'Deployment',
    apps: ['mailroom'],
    need: 'Optional',
    dependsOn: ['ApplicationServer'],
  },
  Toolbox: { kind: 'Deployment', apps: ['toolbox'], need: 'Optional' },
  MetricsExporter: {
    kind: 'Deployment',
    apps: ['gitlab-exporter'],
    need: 'Optional',
    dependsOn: ['Database', 'Redis'],
  },
  Spamcheck: { kind: 'Deployment', apps: ['spamcheck'], need: 'Optional' },
  IngressController: {
    apps: ['nginx-ingress', 'nginx-ingress-geo', 'traefik', 'haproxy'],
    need: 'Optional',
  },
  GatewayController: { apps: ['envoy-gateway', 'gateway-helm'], need: 'Optional' },
  GatewayProxy: { apps: [PROXY_APP], need: 'Optional' },
  Runner: { apps: ['gitlab-runner'], need: 'Optional', dependsOn: ['ApplicationServer'] },
  CodeSearch: { apps: ['gitlab-zoekt', 'gitlab-zoekt-gateway'], need: 'Optional' },
  SecretsManager: { apps: ['openbao'], need: 'Optional', dependsOn: ['Database'] },
  GeoLogCursor: { apps: ['geo-logcursor'], need: 'Optional', dependsOn: ['Database', 'Redis'] },
  Prometheus: { apps: ['prometheus'], need: 'Optional' },
  CertManager: { apps: ['certmanager', 'cert-manager'], need: 'Optional' },
};

/** A Job ends, so it is neither waiting nor running: it has a condition instead of an entry. */
export const MIGRATIONS_APP = 'migrations';
