import type { FeedbackValue, ManifestStatus, ManifestWork } from '@keelson/apis/ocm';
import { findCondition, isConditionTrue, truncate } from '@keelson/kube';
import { groupKindOf, parseId, type ManifestId } from './identity.ts';
import type { ManifestSummary } from './manifest-summary.ts';

export type Feedback = Readonly<Record<string, string | number | boolean | undefined>>;

export interface ManifestReport {
  /** Why the current generation's manifest could not be applied. */
  readonly applyError?: string;
  /** Why a feedback rule or a condition rule could not be evaluated. */
  readonly ruleError?: string;
  /** The object was not there when the agent last looked. */
  readonly missing?: boolean;
  /** May describe an earlier generation of the object. */
  readonly feedback?: Feedback;
}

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
}

const MAX_ERROR_BYTES = 1024;

export function agentReportOf(work: ManifestWork, held: readonly ManifestSummary[]): AgentReport {
  const applied = findCondition(work.status?.conditions, 'Applied');
  const tried = applied !== undefined && applied.observedGeneration === work.metadata.generation;
  const complete = isConditionTrue(work.status?.conditions, 'Complete');
  const statuses = statusesById(work.status?.resourceStatus?.manifests ?? [], held);
  const manifests: Record<ManifestId, ManifestReport> = {};
  const plurals: Record<string, string> = {};
  for (const [id, status] of statuses) {
    const report = reportOf(status, tried);
    if (Object.keys(report).length > 0) manifests[id] = report;
    if (status.resourceMeta.resource) plurals[groupKindOf(id)] = status.resourceMeta.resource;
  }
  return {
    seen: applied !== undefined || Boolean(work.metadata.finalizers?.length),
    current: tried || complete,
    applied: tried && applied.status === 'True' && held.every(({ id }) => statuses.has(id)),
    complete,
    manifests,
    plurals,
  };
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

function reportOf({ conditions, statusFeedback }: ManifestStatus, tried: boolean): ManifestReport {
  const applied = findCondition(conditions, 'Applied');
  const broken = conditions?.find(
    ({ reason }) =>
      reason === 'StatusFeedbackSyncFailed' || reason === 'ConditionRuleExpressionError',
  );
  const values = statusFeedback?.values ?? [];
  return {
    ...(tried && applied?.status === 'False' && { applyError: shorten(applied.message) }),
    ...(broken && { ruleError: shorten(broken.message) }),
    ...(findCondition(conditions, 'Available')?.status === 'False' && { missing: true }),
    ...(values.length > 0 && { feedback: Object.fromEntries(values.map(entryOf)) }),
  };
}

function entryOf({ name, fieldValue }: FeedbackValue): [string, Feedback[string]] {
  const text = fieldValue.string ?? fieldValue.jsonRaw;
  return [name, text === undefined ? (fieldValue.integer ?? fieldValue.boolean) : shorten(text)];
}

function shorten(text: string): string {
  return truncate(text, MAX_ERROR_BYTES);
}
