import type { GitLab } from '@keelson/api-gitlab';
import type { KubeObject, LabelSelector } from '@keelson/kube';
import { type Component, COMPONENTS, MIGRATIONS_APP } from './components.ts';

/** One way of saying which release an object belongs to, and which part of it the object is. */
export interface LabelScheme {
  readonly appLabel: string;
  readonly releaseLabel: string;
  readonly apps: readonly string[];
}

const appsOf = (components: Component[]): string[] => components.map(({ app }) => app);
const subchartApps = appsOf(Object.values(COMPONENTS).filter(({ writers }) => writers));

export const CHART_LABELS: LabelScheme = {
  appLabel: 'app',
  releaseLabel: 'release',
  apps: [...appsOf(Object.values(COMPONENTS)), MIGRATIONS_APP],
};

/** The GitLab Operator relabels the PostgreSQL and Redis of Bitnami's subcharts. */
const OPERATOR_LABELS: LabelScheme = {
  appLabel: 'gitlab.io/component',
  releaseLabel: 'app.kubernetes.io/name',
  apps: subchartApps,
};

const BITNAMI_LABELS: LabelScheme = {
  appLabel: 'app.kubernetes.io/name',
  releaseLabel: 'app.kubernetes.io/instance',
  apps: subchartApps,
};

/** The first that fits an object counts. */
export const LABEL_SCHEMES = [CHART_LABELS, OPERATOR_LABELS, BITNAMI_LABELS];

export function selectorOf({ appLabel, releaseLabel, apps }: LabelScheme): LabelSelector {
  return {
    matchExpressions: [
      { key: appLabel, operator: 'In', values: [...apps] },
      { key: releaseLabel, operator: 'Exists' },
    ],
  };
}

export function identify(object: KubeObject): { release: string; app: string } | undefined {
  const { labels = {} } = object.metadata;
  for (const { appLabel, releaseLabel, apps } of LABEL_SCHEMES) {
    const { [appLabel]: app = '', [releaseLabel]: release } = labels;
    if (release !== undefined && apps.includes(app)) return { release, app };
  }
  return undefined;
}

export function releaseOf(gitlab: GitLab): string {
  return gitlab.spec?.release ?? gitlab.metadata.name;
}
