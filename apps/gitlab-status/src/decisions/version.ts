import type { GitLab } from '@keelson/api-gitlab';
import type { Pod, PodTemplate } from '@keelson/api-workloads';
import { type Installation, previousStatus, type Workload } from './installation.ts';
import { isReady } from './pods.ts';

const VERSION = /^v?(\d+\.\d+\.\d+)(-rc\d+|-pre)?(?:-[-\w.]+)?$/;

/** `18.9.1` from `v18.9.1-fips`. An edition or a base image is no part of it; `-rc2` and `-pre` are. */
export function parseVersion(text = ''): string | undefined {
  const [, release, prerelease = ''] = VERSION.exec(text) ?? [];
  return release && release + prerelease;
}

/** Numeric throughout, unlike SemVer, where `rc10` comes before `rc2`. */
export function compareVersions(a: string, b: string): number {
  const [left, right] = [rank(a), rank(b)];
  return left.map((part, index) => part - (right[index] ?? 0)).find(Boolean) ?? 0;
}

/** The version of a container, found by name: its image's tag, or else the pod's version label. */
export function versionOf(pod: Pod | PodTemplate, container: string): string | undefined {
  // `nameOverride` renames Sidekiq's container along with the label.
  const names = [container, pod.metadata?.labels?.['app']];
  const image = pod.spec.containers.find(({ name }) => names.includes(name))?.image ?? '';
  const tag = /:([^:/]+)$/.exec(image.replace(/@.*/, ''))?.[1];
  return parseVersion(tag) ?? parseVersion(pod.metadata?.labels?.['app.kubernetes.io/version']);
}

/** The workloads that run Rails, each with the container that does. */
export function railsWorkloads({ components }: Installation): (Workload & { container: string })[] {
  return components.flatMap(({ railsContainer: container, workloads }) =>
    container ? workloads.map((workload) => ({ ...workload, container })) : [],
  );
}

/** The versions of Ready Rails pods, counting those that still answer while they shut down. */
export function readyVersions(installation: Installation): (string | undefined)[] {
  return railsWorkloads(installation).flatMap(({ pods, container }) =>
    pods.filter(isReady).map((pod) => versionOf(pod, container)),
  );
}

/** The lowest of those, or the last one seen while no pod is Ready. */
export function runningVersion(gitlab: GitLab, installation: Installation): string | undefined {
  const versions = readyVersions(installation);
  if (versions.length === 0) return previousStatus(gitlab, installation).version;
  const known = versions.filter((version) => version !== undefined);
  return known.length === versions.length ? known.sort(compareVersions)[0] : undefined;
}

/** The highest version in a Rails pod template: what runs once every rollout has ended. */
export function templateVersion(installation: Installation): string | undefined {
  return railsWorkloads(installation)
    .flatMap(({ object, container }) => versionOf(object.spec.template, container) ?? [])
    .sort(compareVersions)
    .at(-1);
}

function rank(version: string): number[] {
  const [major = 0, minor = 0, patch = 0, candidate = 0] = version.match(/\d+/g)?.map(Number) ?? [];
  return [major, minor, patch, version.includes('-') ? 0 : 1, candidate];
}
