import { isIP, isIPv6 } from 'node:net';
import type { GitLab } from '@keelson/api-gitlab';
import { durationMs } from '@keelson/api-schema';
import type { Container, Pod } from '@keelson/api-workloads';
import { reconcileRequestOf } from '@keelson/operator';
import { type Installation, workloadsOf } from '../decisions/installation.ts';
import { isServing } from '../decisions/pods.ts';
import { ownFault } from '../decisions/serving.ts';

export interface ProbeTarget {
  /** Tells a resource from its predecessor of the same name, and from itself on another release. */
  readonly instance: string;
  /** To try in order, until one can be reached. */
  readonly urls: readonly string[];
  readonly intervalMs: number;
  /** When this changes, the last answer may be wrong and is not left to stand for an interval. */
  readonly backendsDown: readonly string[];
  /** A new value asks for a probe now. */
  readonly request: string | undefined;
}

export type ProbePlan = ProbeTarget | { readonly skipped: string };

const MAX_PODS_TRIED = 3;
const DEFAULT_INTERVAL_MS = 30_000;
const KUBELET_PATH = /^((?:\/[\w~-][\w.~-]*)*)\/-\/(?:readiness|liveness)$/;

/** Where to probe, which is only ever the readiness endpoint on a serving webservice pod's own IP. */
export function planProbe(gitlab: GitLab, installation: Installation): ProbePlan {
  const { enabled = true, interval = '' } = gitlab.spec?.probe ?? {};
  if (!enabled) return { skipped: 'spec.probe.enabled is false' };
  const pods = workloadsOf(installation, 'ApplicationServer')
    .flatMap((workload) => workload.pods)
    .filter(isServing);
  if (pods.length === 0) return { skipped: 'no webservice pod is Ready to be asked' };
  const urls = [...new Set(pods.flatMap((pod) => readinessUrl(pod) ?? []))];
  if (urls.length === 0) return { skipped: 'no Ready webservice pod has an IP and a web port' };
  return {
    instance: [gitlab.metadata.uid, installation.release].join('/'),
    urls: urls.slice(0, MAX_PODS_TRIED),
    intervalMs: Math.max(1000, durationMs(interval) ?? DEFAULT_INTERVAL_MS),
    backendsDown: installation.components
      .filter((component) => component.kind === 'StatefulSet' && ownFault(installation, component))
      .map(({ name }) => name),
    request: reconcileRequestOf(gitlab),
  };
}

function readinessUrl({ spec, status }: Pod): string | undefined {
  const container = spec.containers.find(({ name }) => name === 'webservice');
  const ip = status?.podIP ?? '';
  if (!container || !isIP(ip)) return undefined;
  // With Workhorse's health listener on, only the liveness probe is left to copy from.
  const kubelets = container.readinessProbe?.httpGet ?? container.livenessProbe?.httpGet;
  const plainPort = portOf(container, 'http-webservice');
  const tlsPort = kubelets?.scheme === 'HTTPS' ? portOf(container, kubelets.port) : undefined;
  const port = plainPort ?? tlsPort;
  if (port === undefined) return undefined;
  const root = KUBELET_PATH.exec(kubelets?.path ?? '')?.[1] ?? '';
  const host = isIPv6(ip) ? `[${ip}]` : ip;
  return `${plainPort ? 'http' : 'https'}://${host}:${port}${root}/-/readiness?all=1`;
}

function portOf({ ports }: Container, port: number | string): number | undefined {
  return typeof port === 'number' ? port : ports?.find(({ name }) => name === port)?.containerPort;
}
