import { describeId, type ManifestId, type WorkStep } from '@keelson/manifestwork';
import type { Cause } from './row/cause.ts';

/** What keeps a cluster from being healthy. */
export interface StepCause extends Cause {
  readonly state: 'Progressing' | 'Failed';
}

/** What a stage of a step wants written, and why it is not finished. With no cause, it is. */
export interface Progress extends Partial<WorkStep> {
  readonly cause?: StepCause | undefined;
}

export function progressing(reason: string, message: string): StepCause {
  return { state: 'Progressing', reason, message };
}

export function failed(reason: string, message: string): StepCause {
  return { state: 'Failed', reason, message };
}

export function applying(id: ManifestId): StepCause {
  return progressing('Applying', `${describeId(id)}: waiting for the agent to apply it`);
}

/** The first failure, or else the first wait. */
export function worstOf(causes: readonly (StepCause | undefined)[]): StepCause | undefined {
  return causes.find((each) => each?.state === 'Failed') ?? causes.find(Boolean);
}

export function together(parts: readonly Progress[]): Progress {
  return {
    apply: parts.flatMap((part) => part.apply ?? []),
    delete: parts.flatMap((part) => part.delete ?? []),
    cause: worstOf(parts.map(({ cause }) => cause)),
  };
}

/** Takes stages in order, up to the first that is not finished. */
export async function inTurn(
  stages: readonly (() => Progress | Promise<Progress>)[],
): Promise<Progress> {
  for (const stage of stages) {
    const progress = await stage();
    if (progress.cause) return progress;
  }
  return {};
}

/** For a message: `Job shop/migrate and 2 more`. */
export function describeIds([first = '', ...rest]: readonly ManifestId[]): string {
  return describeId(first) + (rest.length > 0 ? ` and ${rest.length} more` : '');
}
