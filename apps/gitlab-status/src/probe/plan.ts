import { isIP, isIPv6 } from 'node:net';
import type { GitLab } from '@keelson/api-gitlab';
import { durationMs } from '@keelson/api-schema';
import type { Container, Pod } from '@keelson/api-workloads';
import { reconcileRequestOf } from '@keelson/operator';
import { type Installation, workloadsOf } from '../decisions/installation.ts';
import { isServing } from '../decisions/pods.ts';
import { ownFault } from '../decisions/serving.ts';
import type { PollTarget } from '../poller.ts';

export interface ProbeTarget extends PollTarget {
  /** To try in order, until one can be reached. */
  readonly urls: readonly string[];
  readonly intervalMs: number;
}

export type ProbePlan = ProbeTarget | { readonly skipped: string };

const MAX_PODS_TRIED = 3;
const DEFAULT_INTERVAL_MS = 30_000;
const KUBELET_PATH = /^((?:\/[\w~-][\w.~-]*)*)\/-\/(?:readiness|liveness)$/;

/** Where to probe, which is only ever the readiness endpoint on a serving webservice pod's own IP. */
export function planProbe(gitlab: GitLab, installation: Installation): ProbePlan {
  const { enabled = true } = gitlab.spec?.probe ?? {};
  if (!enabled) return { skipped: 'spec.probe.enabled is false' };
  const pods = workloadsOf(installation, 'ApplicationServer')
    .flatMap((workload) => workload.pods)
    .filter(isServing);
  if (pods.length === 0) return { skipped: 'no webservice pod is Ready to be asked' };
  const urls = [...new Set(pods.flatMap((pod) => readinessUrl(pod) ?? []))];
  if (urls.length === 0) return { skipped: 'no Ready webservice pod has an IP and a web port' };
  const intervalMs = intervalMsOf(gitlab);
  const backendsServing = installation.components
    .filter(({ checkedAs, workloads }) => checkedAs && workloads.length > 0)
    .filter((component) => !ownFault(installation, component))
    .map(({ name }) => name);
  return {
    subject: [gitlab.metadata.uid, installation.release].join('/'),
    // A change of the fallback pods alone is no reason to cut a probe short.
    occasion: [urls[0], intervalMs, backendsServing, reconcileRequestOf(gitlab)],
    urls: urls.slice(0, MAX_PODS_TRIED),
    intervalMs,
  };
}

export function intervalMsOf({ spec }: GitLab): number {
  return Math.max(1000, durationMs(spec?.probe?.interval ?? '') ?? DEFAULT_INTERVAL_MS);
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
