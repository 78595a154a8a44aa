import type { Pod, PodTemplate } from '@keelson/api-workloads';
import type { Installation } from './installation.ts';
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
  const image = pod.spec.containers.find(({ name }) => name === container)?.image ?? '';
  const tag = /:([^:/]+)$/.exec(image.replace(/@.*/, ''))?.[1];
  return parseVersion(tag) ?? parseVersion(pod.metadata?.labels?.['app.kubernetes.io/version']);
}

/** The lowest version among Ready Rails pods, counting those that still answer while they shut down. */
export function runningVersion(
  { components }: Installation,
  previous: string | undefined,
): string | undefined {
  const versions = components.flatMap(({ railsContainer, workloads }) =>
    railsContainer
      ? workloads
          .flatMap(({ pods }) => pods.filter(isReady))
          .map((pod) => versionOf(pod, railsContainer))
      : [],
  );
  if (versions.length === 0) return previous;
  const known = versions.filter((version) => version !== undefined);
  return known.length === versions.length ? known.sort(compareVersions)[0] : undefined;
}

function rank(version: string): number[] {
  const [major = 0, minor = 0, patch = 0, candidate = 0] = version.match(/\d+/g)?.map(Number) ?? [];
  return [major, minor, patch, version.includes('-') ? 0 : 1, candidate];
}
