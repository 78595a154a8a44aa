import type { BackendCheck, GitLabStatus } from '@keelson/api-gitlab';
import type { Installation } from './installation.ts';

/**
 * Marks the components that the last status listed and that have no workload now. A deleted backend
 * would otherwise pass for an external one, and a deleted registry for one that was never there.
 */
export function withRemovals(
  installation: Installation,
  previous: GitLabStatus,
  checks: readonly BackendCheck[],
): Installation {
  const listed = (previous.componentStatuses ?? [])
    .filter(({ waiting }) => waiting?.reason !== 'NotFound')
    .map(({ name }) => name);
  const components = installation.components.map((component) => {
    const { name, need, workloads, checkedAs } = component;
    const hasMovedOut = checks.some(
      (check) => check.name === checkedAs && check.result === 'Passed',
    );
    const removed =
      workloads.length === 0 && need !== 'Always' && listed.includes(name) && !hasMovedOut;
    return { ...component, removed };
  });
  return { ...installation, components };
}
