import type { Kind, KubeObject, NamespacedObject } from '@keelson/kube';
import type { SandboxCluster } from '../cluster.ts';
import type { PodSpec } from './pod.ts';

export type Values = Record<string, unknown>;

export interface Release {
  readonly chart: string;
  readonly name: string;
  readonly namespace: string;
}

interface Deployment extends NamespacedObject {
  spec: { template: { spec: PodSpec } };
}

interface Definition extends KubeObject {
  spec: { group: string; names: { kind: string }; versions: { name: string }[] };
}

const Deployment: Kind<Deployment> = {
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  plural: 'deployments',
  namespaced: true,
};

const Definition: Kind<Definition> = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  plural: 'customresourcedefinitions',
  namespaced: false,
};

/** `helm upgrade --install`, and then waits until the release's CRDs are served. */
export async function installRelease(
  cluster: SandboxCluster,
  { chart, name, namespace }: Release,
  values: Values,
): Promise<void> {
  await cluster.ensureNamespace(namespace);
  // The API server validates each object anyway, and building its OpenAPI document costs seconds.
  const flags = ['--install', '--values=-', '--disable-openapi-validation'];
  await cluster.helm(['upgrade', name, chart, `--namespace=${namespace}`, ...flags], {
    input: JSON.stringify(values),
  });
  for (const { spec } of await cluster.list(Definition, { labelSelector: labelOf(name) })) {
    const apiVersion = `${spec.group}/${spec.versions[0]?.name ?? ''}`;
    await cluster.until(`${cluster.name} serves ${spec.names.kind}`, () =>
      cluster.discovery.find({ apiVersion, kind: spec.names.kind }),
    );
  }
}

/** The pod that the installed Deployment would run, if the release has one. */
export async function podOf(
  cluster: SandboxCluster,
  { name, namespace }: Release,
): Promise<PodSpec | undefined> {
  const [deployment] = await cluster.list(Deployment, { namespace, labelSelector: labelOf(name) });
  return deployment?.spec.template.spec;
}

/** Mappings are merged and anything else is replaced, as Helm does. */
export function mergeValues(base: Values, over: Values): Values {
  const isMapping = (value: unknown): value is Values =>
    typeof value === 'object' && value !== null && !Array.isArray(value);
  const merged = { ...base };
  for (const [key, value] of Object.entries(over)) {
    const old = base[key];
    merged[key] = isMapping(old) && isMapping(value) ? mergeValues(old, value) : value;
  }
  return merged;
}

const labelOf = (release: string): string => `app.kubernetes.io/instance=${release}`;
