import type { BackendReason, ComponentName, GitLabCondition } from '@keelson/api-gitlab';
import { type Evidence, outage } from './causes.ts';

type Readiness =
  | { status: 'False'; reason: BackendReason; message: string }
  | { status: 'Unknown'; reason: 'ExternalNotObserved'; message: string };

const GITALY: ComponentName[] = ['GitalyRouter', 'Gitaly'];
const BACKENDS: ComponentName[] = ['Database', 'Redis', ...GITALY, 'ObjectStorage'];

export function backendsCondition(evidence: Evidence): GitLabCondition<'PersistentBackendsReady'> {
  const message = 'every backend responds';
  return {
    type: 'PersistentBackendsReady',
    ...(unreadiness(evidence, BACKENDS) ?? { status: 'True', reason: 'BackendsReady', message }),
  };
}

/** Nothing when Gitaly is ignored. */
export function gitalyCondition(evidence: Evidence): GitLabCondition<'GitalyReady'> | undefined {
  if (!evidence.installation.components.some(({ name }) => name === 'Gitaly')) return undefined;
  const type = 'GitalyReady';
  const found = unreadiness(evidence, GITALY);
  if (found?.status === 'False') return { type, ...found, reason: 'GitalyNotResponding' };
  if (found) return { type, ...found };
  return { type, status: 'True', reason: 'GitalyResponding', message: 'every storage responds' };
}

function unreadiness(
  evidence: Evidence,
  backends: readonly ComponentName[],
): Readiness | undefined {
  const down = backends.map((name) => outage(evidence, name)).find(Boolean);
  if (down) return { status: 'False', reason: down.reason as BackendReason, message: down.message };
  const external = evidence.installation.components
    .filter(({ name, workloads }) => backends.includes(name) && workloads.length === 0)
    .map(({ name }) => name);
  const unseen = evidence.checks.filter(
    ({ name, result }) => external.includes(name) && result === 'Unknown',
  );
  if (unseen.length === 0) return undefined;
  const names = unseen.map(({ name }) => name).join(', ');
  const message = `outside the release and not observed: ${names}; ${unseen[0]?.message ?? ''}`;
  return { status: 'Unknown', reason: 'ExternalNotObserved', message };
}
