import { keyOf } from '@keelson/kube';
import {
  describeId,
  type Feedback,
  groupKindOf,
  type ManifestId,
  type WorkSummary,
} from '@keelson/manifestwork';
import { HASH_ANNOTATION, isRun, type Entry } from '../release/entry.ts';
import type { Fault } from '../release/health-rules.ts';
import type { Release } from '../release/release.ts';
import { configsFor } from '../release/user-configs.ts';
import { FEEDBACK_PREFIX, type PluralOf } from './work-settings.ts';

/** What keeps a cluster from being healthy. */
export interface Obstacle {
  readonly state: 'Progressing' | 'Failed';
  readonly reason: string;
  readonly message: string;
}

/** Judges an object by the work that holds its wanted body. */
export type Judge = (entry: Entry, work: WorkSummary) => Obstacle | undefined;

export function progressing(reason: string, message: string): Obstacle {
  return { state: 'Progressing', reason, message };
}

export function applying(id: ManifestId): Obstacle {
  return progressing('Applying', `${describeId(id)}: waiting for the agent to apply it`);
}

/** The first failure, or else the first wait. */
export function worstOf(obstacles: readonly (Obstacle | undefined)[]): Obstacle | undefined {
  return obstacles.find((each) => each?.state === 'Failed') ?? obstacles.find(Boolean);
}

export function judgeFor(release: Release, pluralOf: PluralOf): Judge {
  /** The agent does not write such an object again, so its hash says nothing. */
  const isLeftAsItIs = ({ id }: Entry): boolean => {
    const configs = configsFor(release.manifestConfigs, id, pluralOf(id));
    const type = configs.find(({ updateStrategy }) => updateStrategy)?.updateStrategy?.type;
    return type === 'CreateOnly' || type === 'ReadOnly';
  };

  return (entry, { agent, metadata }) => {
    const { applyError, ruleError, missing, feedback } = agent.manifests[entry.id] ?? {};
    const about = (text: string): string => `${describeId(entry.id)}: ${text}`;
    const failed = (reason: string, text: string): Obstacle => ({
      state: 'Failed',
      reason,
      message: about(text),
    });

    if (applyError !== undefined) {
      // The API server's refusal can quote a value.
      const isSecret = groupKindOf(entry.id) === '/Secret';
      const pointer = `the cluster refused it: see the status of ManifestWork ${keyOf(metadata)}`;
      return failed('ApplyFailed', isSecret ? pointer : applyError);
    }
    if (!agent.applied && !agent.complete) return applying(entry.id);
    if (ruleError !== undefined) return failed('RuleFailed', ruleError);
    if (missing && !entry.runsOnce && !entry.hook) {
      return progressing('ObjectMissing', about('it is not on the cluster'));
    }
    if (!entry.health) {
      const isRunning = entry.hook && entry.runsOnce && !agent.complete;
      return isRunning ? progressing('HookRunning', about('it has not finished')) : undefined;
    }

    const values = ourValues(feedback);
    const isFresh = isLeftAsItIs(entry)
      ? feedback !== undefined
      : values.hash === entry.manifest.metadata.annotations?.[HASH_ANNOTATION];
    if (!isFresh)
      return progressing('AwaitingFeedback', about('waiting for the agent to report on it'));
    const fault = entry.health.judge(values);
    if (!fault) return undefined;
    const reason = reasonFor(entry, fault);
    return fault.failed ? failed(reason, fault.message) : progressing(reason, about(fault.message));
  };
}

function reasonFor({ hook, manifest }: Entry, { failed }: Fault): string {
  if (hook) return failed ? 'HookFailed' : 'HookRunning';
  if (isRun(manifest)) return failed ? 'JobFailed' : 'JobRunning';
  return failed ? 'Unhealthy' : 'NotReady';
}

function ourValues(feedback: Feedback = {}): Feedback {
  return Object.fromEntries(
    Object.entries(feedback)
      .filter(([name]) => name.startsWith(FEEDBACK_PREFIX))
      .map(([name, value]) => [name.slice(FEEDBACK_PREFIX.length), value]),
  );
}
