import type { FeedbackValue, ManifestStatus, ManifestWork } from '@keelson/api-ocm';
import { findCondition, isConditionTrue, truncate } from '@keelson/kube';
import { groupKindOf, parseId, type ManifestId } from './identity.ts';
import type { ManifestSummary } from './manifest-summary.ts';

export type Feedback = Readonly<Record<string, string | number | boolean | undefined>>;

export interface ManifestReport {
  /** Why the current generation's manifest could not be applied. */
  readonly applyError?: string;
  /** That apply failed on an object that may exist, so its body and its owners are as they were. */
  readonly leftAsItWas?: boolean;
  /** Why a feedback rule or a condition rule could not be evaluated. */
  readonly ruleError?: string;
  /** The object was not there when the agent last looked. */
  readonly missing?: boolean;
  /** Absent until the agent has polled since the work changed. Even then, it may predate the apply. */
  readonly feedback?: Feedback;
  /** In place of `feedback`, what the agent reported before the work last changed. */
  readonly earlierFeedback?: Feedback;
  /** The agent has tried the current generation, and has not listed this manifest. */
  readonly unlisted?: boolean;
  /** The agent has reported on the object before, and can no longer read it. */
  readonly unreadable?: boolean;
  /** When the object was created, if that was before the work. It needs `CREATED_FEEDBACK`. */
  readonly createdAt?: string;
}

/** A feedback path that a summary does not keep as a value, since nearly every object would have one. */
export const CREATED_FEEDBACK = { name: 'keelson-created', path: '.metadata.creationTimestamp' };

/** What the agent has said about a work. */
export interface AgentReport {
  /** It has picked the work up, in this generation or an earlier one. */
  readonly seen: boolean;
  /** It has tried the current generation, or never will because the work is Complete. */
  readonly current: boolean;
  /** It has applied every manifest of the current generation. */
  readonly applied: boolean;
  readonly complete: boolean;
  /** Only the manifests with something to report. */
  readonly manifests: Readonly<Record<ManifestId, ManifestReport>>;
  /** The plural of each `group/kind` that the agent has looked up. */
  readonly plurals: Readonly<Record<string, string>>;
  /** Each `group/kind` that the agent has found to have no namespace. */
  readonly clusterScoped: readonly string[];
}

const MAX_ERROR_BYTES = 1024;

export function agentReportOf(work: ManifestWork, held: readonly ManifestSummary[]): AgentReport {
  const applied = findCondition(work.status?.conditions, 'Applied');
  const tried = applied !== undefined && applied.observedGeneration === work.metadata.generation;
  const complete = isConditionTrue(work.status?.conditions, 'Complete');
  const available = findCondition(work.status?.conditions, 'Available');
  const polled =
    complete || !available || available.observedGeneration === work.metadata.generation;
  const statuses = statusesById(work.status?.resourceStatus?.manifests ?? [], held);
  const manifests: Record<ManifestId, ManifestReport> = {};
  const plurals: Record<string, string> = {};
  const clusterScoped = new Set<string>();
  for (const [id, status] of statuses) {
    const report = reportOf(status, { tried, polled, since: work.metadata.creationTimestamp });
    if (isClusterScoped(id, status, tried)) clusterScoped.add(groupKindOf(id));
    if (Object.keys(report).length > 0) manifests[id] = report;
    if (status.resourceMeta.resource) plurals[groupKindOf(id)] = status.resourceMeta.resource;
  }
  for (const { id } of held) if (tried && !statuses.has(id)) manifests[id] = { unlisted: true };
  return {
    seen: applied !== undefined || Boolean(work.metadata.finalizers?.length),
    current: tried || complete,
    applied: tried && applied.status === 'True' && held.every(({ id }) => statuses.has(id)),
    complete,
    manifests,
    plurals,
    clusterScoped: [...clusterScoped],
  };
}

/** A namespaced object whose manifest lacks a namespace is reported without one too, but fails. */
function isClusterScoped(
  id: ManifestId,
  { resourceMeta, conditions }: ManifestStatus,
  tried: boolean,
): boolean {
  if (resourceMeta.namespace) return false;
  return (
    (tried && parseId(id).namespace !== '') ||
    isConditionTrue(conditions, 'Applied') ||
    isConditionTrue(conditions, 'Available')
  );
}

function statusesById(
  statuses: readonly ManifestStatus[],
  held: readonly ManifestSummary[],
): Map<ManifestId, ManifestStatus> {
  const byId = new Map(statuses.map((status) => [idInStatus(status), status]));
  const found = new Map<ManifestId, ManifestStatus>();
  for (const { id } of held) {
    // The agent reports a cluster-scoped object without the namespace that its manifest may name.
    const status = byId.get(id) ?? byId.get(`${groupKindOf(id)}//${parseId(id).name}`);
    if (status) found.set(id, status);
  }
  return found;
}

function idInStatus({ resourceMeta: { group, kind, namespace, name } }: ManifestStatus): string {
  return [group, kind, namespace, name].join('/');
}

function reportOf(
  { conditions, statusFeedback, resourceMeta }: ManifestStatus,
  { tried, polled, since = '' }: { tried: boolean; polled: boolean; since: string | undefined },
): ManifestReport {
  const applied = findCondition(conditions, 'Applied');
  const broken = conditions?.find(
    ({ reason }) =>
      reason === 'StatusFeedbackSyncFailed' || reason === 'ConditionRuleExpressionError',
  );
  const reported = statusFeedback?.values ?? [];
  const values = reported.filter(({ name }) => name !== CREATED_FEEDBACK.name);
  const createdAt = reported.find(({ name }) => name === CREATED_FEEDBACK.name)?.fieldValue.string;
  const failed = tried && applied?.status === 'False';
  const available = findCondition(conditions, 'Available')?.status;
  const mayExist = Boolean(resourceMeta.resource) && (available ?? 'True') === 'True';
  return {
    ...(failed && { applyError: shorten(applied.message) }),
    ...(failed && mayExist && { leftAsItWas: true }),
    ...(broken && { ruleError: shorten(broken.message) }),
    ...(available === 'False' && { missing: true }),
    ...(available === 'Unknown' && reported.length > 0 && { unreadable: true }),
    ...(available !== 'False' && createdAt !== undefined && createdAt < since && { createdAt }),
    ...(values.length > 0 && {
      [polled ? 'feedback' : 'earlierFeedback']: Object.fromEntries(values.map(entryOf)),
    }),
  };
}

function entryOf({ name, fieldValue }: FeedbackValue): [string, Feedback[string]] {
  const text = fieldValue.string ?? fieldValue.jsonRaw;
  return [name, text === undefined ? (fieldValue.integer ?? fieldValue.boolean) : shorten(text)];
}

function shorten(text: string): string {
  return truncate(text, MAX_ERROR_BYTES);
}
