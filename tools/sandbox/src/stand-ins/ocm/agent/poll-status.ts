import type { ManifestStatus, ManifestWork, ManifestWorkSpec } from '@keelson/api-ocm';
import { findCondition, setCondition } from '@keelson/kube';
import { addressOf, type WorkStatus } from './apply-work.ts';
import { settingFor } from './configs.ts';
import { evaluate, readFeedback, type Condition } from './feedback.ts';
import { type LiveObject, type ManagedObjects, refusalOf } from './managed-objects.ts';

const BUILT_IN = ['Applied', 'Available', 'StatusFeedbackSynced'];

/** Reads the objects that the work's status lists, which need not be those in its spec. */
export async function pollStatus(objects: ManagedObjects, work: ManifestWork): Promise<WorkStatus> {
  const manifests = [];
  for (const entry of work.status?.resourceStatus?.manifests ?? []) {
    manifests.push(await pollManifest(objects, work.spec, entry));
  }
  return stamped({ ...work.status, resourceStatus: { manifests } }, work.metadata.generation);
}

/** Sums the manifests up as conditions of this generation, whether or not it has been applied. */
export function stamped(status: WorkStatus, observedGeneration: number | undefined): WorkStatus {
  const entries = status.resourceStatus?.manifests ?? [];
  const statusesOf = (type: string): string[] =>
    entries.flatMap(({ conditions }) => findCondition(conditions, type)?.status ?? []);
  const ruled = entries
    .flatMap(({ conditions = [] }) => conditions.map(({ type }) => type))
    .filter((type) => !BUILT_IN.includes(type));

  let { conditions } = status;
  const aggregated = [...new Set(ruled)].map((type): Condition => {
    const statuses = statusesOf(type);
    const holds =
      type === 'Progressing' ? statuses.includes('True') : statuses.every((s) => s === 'True');
    return {
      type,
      status: holds ? 'True' : 'False',
      reason: 'ConditionRulesAggregated',
      message: '',
    };
  });
  for (const condition of [availability(statusesOf('Available'), entries.length), ...aggregated]) {
    conditions = setCondition(conditions, { ...condition, observedGeneration });
  }
  return { ...status, conditions };
}

function availability(statuses: string[], total: number): Condition {
  const count = (status: string): number => statuses.filter((each) => each === status).length;
  if (count('False') > 0) {
    const message = `${count('False')} of ${total} resources are not available`;
    return available('False', 'ResourcesNotAvailable', message);
  }
  if (count('True') < total) {
    const message = `${total - count('True')} of ${total} resources have unknown status`;
    return available('Unknown', 'ResourcesStatusUnknown', message);
  }
  return available('True', 'ResourcesAvailable', 'All resources are available');
}

async function pollManifest(
  objects: ManagedObjects,
  spec: ManifestWorkSpec,
  entry: ManifestStatus,
): Promise<ManifestStatus> {
  const judged = (...conditions: Condition[]): ManifestStatus => ({
    ...entry,
    conditions: conditions.reduce((all, each) => setCondition(all, each), entry.conditions ?? []),
  });
  const address = addressOf(entry.resourceMeta);
  if (!address) {
    return judged(available('Unknown', 'IncompleteResourceMeta', 'Resource meta is incomplete'));
  }
  let live: LiveObject | undefined;
  try {
    live = await objects.get(address);
  } catch (error) {
    const message = `Failed to fetch resource: ${refusalOf(error)}`;
    return judged(available('Unknown', 'FetchingResourceFailed', message));
  }
  // The feedback of an object that is gone stays as it last was.
  if (!live) return judged(available('False', 'ResourceNotAvailable', 'Resource is not available'));

  const { values, synced } = readFeedback(live, settingFor(spec, address, 'feedbackRules') ?? []);
  const ruled = (settingFor(spec, address, 'conditionRules') ?? []).map((r) => evaluate(live, r));
  return {
    ...judged(available('True', 'ResourceAvailable', 'Resource is available'), synced, ...ruled),
    statusFeedback: values.length > 0 ? { values } : {},
  };
}

function available(status: Condition['status'], reason: string, message: string): Condition {
  return { type: 'Available', status, reason, message };
}
