import {
  type Cluster,
  findCondition,
  isConditionTrue,
  type KubeObject,
  patchStatus,
  type StatusCondition,
  type Stored,
  type View,
} from '@keelson/kube';
import type { Awaitable, RuntimeContext } from '@keelson/tasks';
import QuickLRU from 'quick-lru';
import { type Failure, FAILURE_REASONS } from './failure-report.ts';
import { setReadiness } from './readiness.ts';

type Reporting = Stored & {
  status?: { conditions?: StatusCondition[]; observedGeneration?: number };
};

/** Gets the whole object as it is now, whatever its view keeps. */
export type ReportFailure<T extends KubeObject> = (
  object: Stored<T>,
  failure: Failure,
  context: RuntimeContext,
) => Awaitable<unknown>;

/** An error whose text differs each time must not start pass after pass through its own report. */
const REPEAT_AFTER_MS = 10_000;

/** Puts the failure of a pass in its subject's status, and takes it out again. */
export class StatusReporter<T extends KubeObject> {
  readonly #cluster: Pick<Cluster<T>, 'client' | 'loader'>;
  readonly #view: View<T, Stored>;
  readonly #reportFailure: ReportFailure<T> | undefined;
  readonly #recent = new QuickLRU<string, string>({ maxSize: 1000, maxAge: REPEAT_AFTER_MS });

  constructor(
    cluster: Pick<Cluster<T>, 'client' | 'loader'>,
    view: View<T, Stored>,
    reportFailure: ReportFailure<T> | undefined,
  ) {
    this.#cluster = cluster;
    this.#view = view;
    this.#reportFailure = reportFailure;
  }

  async report(judged: Stored, failure: Failure, context: RuntimeContext): Promise<void> {
    const latest = await this.#latest(judged, context);
    if (!latest) return;
    const { uid, generation } = latest.metadata;
    const said = `${failure.reason} ${String(generation)}`;
    const isReady = isConditionTrue((latest as Reporting).status?.conditions, 'Ready');
    if (!isReady && this.#recent.get(uid) === said) return;
    if (!this.#reportFailure && isExplained(latest, failure)) return;
    await (this.#reportFailure
      ? this.#reportFailure(latest, failure, context)
      : this.#write(latest, withFailure(latest, failure), context));
    this.#recent.set(uid, said);
  }

  /** For an operator that writes no conditions of its own, which would have replaced ours. */
  async retract(judged: Stored, context: RuntimeContext): Promise<void> {
    this.#recent.delete(judged.metadata.uid);
    if (this.#reportFailure ?? !standingReason(judged)) return;
    const latest = await this.#latest(judged, context);
    const reason = latest && standingReason(latest);
    if (!reason) return;
    const { status }: Reporting = latest;
    const conditions = status?.conditions?.filter((each) => each.reason !== reason);
    await this.#write(latest, { ...status, conditions }, context);
  }

  /** Nothing if its spec has moved on, since the new one has a pass of its own coming. */
  async #latest({ metadata }: Stored, context: RuntimeContext): Promise<Stored<T> | undefined> {
    const [{ loader }, view] = [this.#cluster, this.#view];
    const keepsPart = view.transform !== undefined || view.metadataOnly;
    const latest = await (keepsPart
      ? loader.live.get(view.kind, metadata, context)
      : loader.get(view as View<T>, metadata, context));
    const isSame = latest?.metadata.uid === metadata.uid;
    return isSame && latest.metadata.generation === metadata.generation ? latest : undefined;
  }

  #write(
    latest: Stored<T>,
    status: Reporting['status'],
    context: RuntimeContext,
  ): Promise<unknown> {
    return patchStatus<T & { status?: unknown }>(
      this.#cluster.client,
      this.#view.kind,
      latest,
      status,
      context,
    );
  }
}

/** Whether the operator has said as much in its own words, which are more exact than ours. */
export function isExplained({ metadata, status }: Reporting, { state }: Failure): boolean {
  const own = findCondition(status?.conditions, state === 'Stalled' ? 'Stalled' : 'Ready');
  if (!own || FAILURE_REASONS.some((reason) => reason === own.reason)) return false;
  const isCurrent = (own.observedGeneration ?? metadata.generation) === metadata.generation;
  return isCurrent && (own.status === 'True') === (state === 'Stalled');
}

function withFailure({ metadata, status }: Reporting, failure: Failure): Reporting['status'] {
  const observedGeneration = metadata.generation;
  return {
    ...status,
    ...(status?.observedGeneration !== undefined && { observedGeneration }),
    conditions: setReadiness(status?.conditions, { ...failure, observedGeneration }),
  };
}

/** The reason of a failure that was reported here, and that still stands in the status. */
function standingReason({ metadata, status }: Reporting): string | undefined {
  const ready = findCondition(status?.conditions, 'Ready');
  // Operators say this themselves too. Ours is about a spec that has since been mended.
  if (ready?.reason === 'InvalidSpec' && ready.observedGeneration === metadata.generation)
    return undefined;
  return FAILURE_REASONS.find((reason) => reason === ready?.reason);
}
