import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { isStale } from '@keelson/kube';
import {
  type Backoff,
  backoffMs,
  causesOf,
  createContext,
  type Logger,
  type Outcome,
  runTask,
  State,
  stateKey,
  type Task,
} from '@keelson/tasks';
import type { controllerMetrics, ControllerRecorder, Result } from './controller-metrics.ts';
import { reportOutcome } from './failure-report.ts';
import { TerminalError } from './terminal-error.ts';
import type { Enqueue, Trigger } from './trigger.ts';
import { PRIORITY, type Work, WorkQueue } from './work-queue.ts';

/** The key that a pass is for: `namespace/name`, unless the triggers queue something else. */
export const reconciledKey = stateKey<string>('reconciled key');

export interface ControllerDefinition {
  /** The `controller` label on its metrics and logs. */
  readonly name: string;
  readonly triggers: readonly Trigger[];
  /** Every pass runs all of it, whichever trigger queued the key. */
  readonly task: Task;
  /** Per key, doubling. Default 5 ms to 1000 s; start higher if passes call outside systems. */
  readonly backoff?: Backoff;
  /** When a pass's signal aborts. Default 5 minutes. */
  readonly timeoutMs?: number;
}

export interface ControllerOptions {
  readonly logger: Logger;
  readonly maxWorkers: number;
  readonly metrics: ReturnType<typeof controllerMetrics>;
}

interface Pass {
  readonly startedMs: number;
  readonly ended: Promise<void>;
}

/** A cache catches up long before this, so the cause is another, such as a missing namespace. */
const MAX_QUIETLY_STALE_MS = 30_000;

/** Runs a task for each key that its triggers queue. */
export class Controller {
  readonly #definition: ControllerDefinition;
  readonly #logger: Logger;
  readonly #maxWorkers: number;
  readonly #metrics: ControllerRecorder;
  readonly #queue = new WorkQueue(() => this.#wake());
  readonly #passes = new Map<string, Pass>();
  readonly #failures = new Map<string, number>();
  readonly #failingSinceMs = new Map<string, number>();
  readonly #staleSinceMs = new Map<string, number>();
  #stopTriggers: (() => void)[] = [];
  #active = false;
  #waking = false;

  constructor(
    definition: ControllerDefinition,
    { logger, maxWorkers, metrics }: ControllerOptions,
  ) {
    this.#definition = definition;
    this.#logger = logger.child({ controller: definition.name });
    this.#maxWorkers = maxWorkers;
    this.#metrics = metrics(definition.name, {
      maxWorkers,
      depth: (priority) => this.#queue.depth(priority),
      runningSeconds: () =>
        [...this.#passes.values()].map(({ startedMs }) => secondsSince(startedMs)),
    });
  }

  /** Does nothing on a standby, whose triggers queue every key once it leads. */
  readonly enqueue: Enqueue = (key, { initial } = {}) => {
    if (!this.#active) return;
    this.#metrics.added();
    this.#queue.add(key, initial ? PRIORITY.initial : PRIORITY.change);
  };

  start(): void {
    this.#active = true;
    this.#stopTriggers = this.#definition.triggers.map((trigger) => trigger(this.enqueue));
  }

  /** Ends every backoff, since what made the passes fail may be over. */
  retryFailed(): void {
    for (const key of this.#failures.keys()) this.enqueue(key);
    this.#failures.clear();
    this.#failingSinceMs.clear();
  }

  /** Takes no more keys, and resolves when the running passes have ended. */
  async drain(): Promise<void> {
    this.#active = false;
    for (const stop of this.#stopTriggers.splice(0)) stop();
    await Promise.all([...this.#passes.values()].map(({ ended }) => ended));
    this.#queue.clear();
  }

  /** Through the event loop, so that a long run of cached passes cannot starve the Lease. */
  #wake(): void {
    if (this.#waking) return;
    this.#waking = true;
    setImmediate(() => {
      this.#waking = false;
      while (this.#active && this.#passes.size < this.#maxWorkers) {
        const work = this.#queue.take();
        if (!work) return;
        const startedMs = performance.now();
        this.#passes.set(work.key, { startedMs, ended: this.#run(work, startedMs) });
      }
    });
  }

  async #run(work: Work, startedMs: number): Promise<void> {
    const { task, timeoutMs = 300_000 } = this.#definition;
    const logger = this.#logger.child({ key: work.key, reconcileID: randomUUID() });
    const state = new State();
    state.set(reconciledKey, work.key);
    const timeout = new AbortController();
    setMaxListeners(0, timeout.signal);
    const deadline = setTimeout(() => {
      this.#metrics.faulted('timeout');
      timeout.abort(new Error(`The pass took more than ${timeoutMs / 1000} s`));
    }, timeoutMs);

    this.#metrics.started(work.waitedMs / 1000);
    const onStep = this.#metrics.stepEnded;
    const ended = await runTask(task, { logger, state, signal: timeout.signal, onStep });
    clearTimeout(deadline);
    if (ended.kind !== 'error') this.#failingSinceMs.delete(work.key);
    const failingForMs = ended.kind === 'error' ? elapsedMs(this.#failingSinceMs, work.key) : 0;
    // Without the pass's signal, since a pass that timed out is worth reporting too.
    const outcome = await reportOutcome(ended, failingForMs, createContext({ logger, state }));
    this.#metrics.ended(this.#settle(work, outcome, logger), secondsSince(startedMs));
    this.#passes.delete(work.key);
    this.#queue.done(work.key);
    this.#wake();
  }

  #settle(work: Work, outcome: Outcome, logger: Logger): Result {
    if (outcome.kind !== 'error' || !causesOf(outcome.error).every(isStale)) {
      this.#staleSinceMs.delete(work.key);
    } else if (elapsedMs(this.#staleSinceMs, work.key) < MAX_QUIETLY_STALE_MS) {
      logger.debug({ error: outcome.error.message }, 'Read an outdated object');
      this.#backOff(work);
      return 'requeue';
    }
    if (outcome.kind === 'error') return this.#settleError(work, outcome.error, logger);
    if (outcome.kind === 'requeue' && outcome.afterMs === undefined) {
      this.#backOff(work);
      return 'requeue';
    }
    this.#failures.delete(work.key);
    if (outcome.kind !== 'requeue') return 'success';
    this.#metrics.retried();
    this.#queue.add(work.key, work.priority, outcome.afterMs);
    return 'requeue_after';
  }

  #settleError(work: Work, error: Error, logger: Logger): Result {
    const causes = causesOf(error);
    const bug = causes.find(isBug);
    logger.error({ error: error.message, stack: bug?.stack }, 'Reconcile failed');
    this.#metrics.faulted('error');
    if (bug) this.#metrics.faulted('panic');
    if (causes.every((cause) => cause instanceof TerminalError)) {
      this.#metrics.faulted('terminal');
      this.#failures.delete(work.key);
    } else {
      this.#backOff(work);
    }
    return 'error';
  }

  #backOff({ key, priority }: Work): void {
    const { backoff = { firstMs: 5, maxMs: 1_000_000 } } = this.#definition;
    const failures = (this.#failures.get(key) ?? 0) + 1;
    this.#failures.set(key, failures);
    this.#metrics.retried();
    this.#queue.add(key, priority, backoffMs(backoff, failures));
  }
}

/** How long ago it was first asked about this key. */
function elapsedMs(sinceMs: Map<string, number>, key: string): number {
  const startMs = sinceMs.get(key) ?? performance.now();
  sinceMs.set(key, startMs);
  return performance.now() - startMs;
}

function secondsSince(startedMs: number): number {
  return (performance.now() - startedMs) / 1000;
}

/** What Go would call a panic. */
function isBug(error: Error): boolean {
  return [TypeError, RangeError, ReferenceError].some((type) => error instanceof type);
}
