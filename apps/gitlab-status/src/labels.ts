import type { GitLab } from '@keelson/api-gitlab';
import { keyOf, type LabelSelector } from '@keelson/kube';
import { COMPONENTS, MIGRATIONS_APP, PROXY_APP } from './components.ts';

/** An object or a pod template, as far as its labels go. */
export interface Labelled {
  readonly namespace: string;
  readonly labels?: Readonly<Record<string, string>> | undefined;
}

/** Whose an object is, and which part. */
export interface Identity {
  /** Keys of releases or Gateways. An object of no known app may carry the labels of two. */
  readonly owners: readonly string[];
  readonly app?: string;
}

const NAME = 'app.kubernetes.io/name';
const INSTANCE = 'app.kubernetes.io/instance';
const OPERATOR_COMPONENT = 'gitlab.io/component';
const GATEWAY_NAME = 'gateway.envoyproxy.io/owning-gateway-name';
const GATEWAY_NAMESPACE = 'gateway.envoyproxy.io/owning-gateway-namespace';

const APPS = [...Object.values(COMPONENTS).flatMap(({ apps }) => apps), MIGRATIONS_APP].filter(
  (app) => app !== PROXY_APP,
);

/** Ways to name a release and its part. The first that names a known app counts. */
const SCHEMES = [
  // The chart comes first, because `nameOverride` leaves its name alone.
  { releaseLabel: 'release', appLabels: ['chart', 'app'] },
  // The GitLab Operator relabels the PostgreSQL and Redis of Bitnami's subcharts.
  { releaseLabel: NAME, appLabels: [OPERATOR_COMPONENT] },
  { releaseLabel: INSTANCE, appLabels: ['helm.sh/chart', NAME] },
];

const exists = (key: string) => ({ key, operator: 'Exists' }) as const;
const isKnown = (key: string) => ({ key, operator: 'In', values: APPS }) as const;

export const JOB_SELECTOR: LabelSelector = { matchExpressions: [exists('release')] };

/** Pods are many, so only those that may be GitLab's are watched. */
export const POD_SELECTORS: readonly LabelSelector[] = [
  [exists('release'), isKnown('app')],
  [exists('release'), exists('chart'), { ...isKnown('app'), operator: 'NotIn' } as const],
  [exists(NAME), isKnown(OPERATOR_COMPONENT)],
  [exists(INSTANCE), isKnown(NAME)],
  [exists(GATEWAY_NAME)],
].map((matchExpressions) => ({ matchExpressions }));

export function identify({ namespace, labels = {} }: Labelled): Identity {
  const { [GATEWAY_NAME]: gateway, [GATEWAY_NAMESPACE]: gatewayNamespace = namespace } = labels;
  if (gateway) return { owners: [gatewayKey(gatewayNamespace, gateway)], app: PROXY_APP };
  for (const { releaseLabel, appLabels } of SCHEMES) {
    const release = labels[releaseLabel];
    const app = appLabels
      .map((label) => labels[label]?.replace(/-v?\d+\.\d+.*/, '') ?? '')
      .find((name) => APPS.includes(name));
    if (release && app) return { owners: [releaseKey(namespace, release)], app };
  }
  const releases = [labels['release'], labels[INSTANCE]];
  return { owners: releases.flatMap((release) => (release ? releaseKey(namespace, release) : [])) };
}

export function releaseOf(gitlab: GitLab): string {
  return gitlab.spec?.release ?? gitlab.metadata.name;
}

/** The keys under which `identify` files what belongs to this instance. */
export function ownerKeysOf(gitlab: GitLab): string[] {
  const release = releaseOf(gitlab);
  const { namespace } = gitlab.metadata;
  const gateway = { namespace, name: `${release}-gw`, ...gitlab.spec?.gatewayRef };
  return [releaseKey(namespace, release), gatewayKey(gateway.namespace, gateway.name)];
}

function releaseKey(namespace: string, name: string): string {
  return `release ${keyOf({ namespace, name })}`;
}

function gatewayKey(namespace: string, name: string): string {
  return `Gateway ${keyOf({ namespace, name })}`;
}
