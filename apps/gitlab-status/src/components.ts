import type { ComponentName, WaitingReason } from '@keelson/api-gitlab';

export type Dependency = ComponentName | 'Migrations';

export interface Component {
  readonly kind: 'Deployment' | 'StatefulSet';
  /** The chart's `app` label. */
  readonly app: string;
  /** Labels that tell it from other workloads with the same `app`. */
  readonly labels?: Readonly<Record<string, string>>;
  /** For a Bitnami subchart: the values of `app.kubernetes.io/component` that take writes. */
  readonly writers?: readonly string[];
  /** Whether GitLab can be ready without it. `IfPresent` may live outside the release. */
  readonly need: 'Always' | 'IfPresent' | 'Optional';
  /** In the order in which they are blamed. */
  readonly dependsOn?: readonly Dependency[];
  /** The container that runs Rails, which tells the version and needs its backends at all times. */
  readonly railsContainer?: string;
  /** What those that depend on it say while it is down. */
  readonly downReason?: WaitingReason;
}

export const COMPONENTS: Readonly<Record<ComponentName, Component>> = {
  ApplicationServer: {
    kind: 'Deployment',
    app: 'webservice',
    need: 'Always',
    dependsOn: ['Database', 'Redis', 'Migrations', 'GitalyRouter', 'Gitaly'],
    railsContainer: 'webservice',
    downReason: 'ApplicationServerNotResponding',
  },
  JobProcessor: {
    kind: 'Deployment',
    app: 'sidekiq',
    need: 'Always',
    dependsOn: ['Database', 'Redis', 'Migrations'],
    railsContainer: 'sidekiq',
  },
  Gitaly: {
    kind: 'StatefulSet',
    app: 'gitaly',
    need: 'IfPresent',
    downReason: 'GitalyNotResponding',
  },
  GitalyRouter: {
    kind: 'StatefulSet',
    app: 'praefect',
    need: 'IfPresent',
    dependsOn: ['Gitaly'],
    downReason: 'GitalyNotResponding',
  },
  Database: {
    kind: 'StatefulSet',
    app: 'postgresql',
    writers: ['primary'],
    need: 'IfPresent',
    downReason: 'DatabaseNotResponding',
  },
  Redis: {
    kind: 'StatefulSet',
    app: 'redis',
    writers: ['master', 'node'],
    need: 'IfPresent',
    downReason: 'RedisNotResponding',
  },
  ObjectStorage: {
    kind: 'Deployment',
    app: 'minio',
    need: 'IfPresent',
    downReason: 'ObjectStorageNotResponding',
  },
  GitShell: {
    kind: 'Deployment',
    app: 'gitlab-shell',
    need: 'Optional',
    dependsOn: ['Gitaly', 'ApplicationServer'],
  },
  ContainerRegistry: {
    kind: 'Deployment',
    app: 'registry',
    need: 'Optional',
    dependsOn: ['ObjectStorage'],
  },
  AgentServer: {
    kind: 'Deployment',
    app: 'kas',
    need: 'Optional',
    dependsOn: ['Redis', 'ApplicationServer'],
  },
  Pages: {
    kind: 'Deployment',
    app: 'gitlab-pages',
    need: 'Optional',
    dependsOn: ['ApplicationServer'],
  },
  Mailroom: {
    kind: 'Deployment',
    app: 'mailroom',
    need: 'Optional',
    dependsOn: ['ApplicationServer'],
  },
  Toolbox: { kind: 'Deployment', app: 'toolbox', need: 'Optional' },
  MetricsExporter: {
    kind: 'Deployment',
    app: 'gitlab-exporter',
    need: 'Optional',
    dependsOn: ['Database', 'Redis'],
  },
  Spamcheck: { kind: 'Deployment', app: 'spamcheck', need: 'Optional' },
  IngressController: {
    kind: 'Deployment',
    app: 'nginx-ingress',
    labels: { component: 'controller' },
    need: 'Optional',
  },
};

/** A Job ends, so it is neither waiting nor running: it has a condition instead of an entry. */
export const MIGRATIONS_APP = 'migrations';
