import { deepStrictEqual } from 'node:assert';
import { setTimeout as delay } from 'node:timers/promises';
import {
  type FaultProxy,
  type ProxiedRequest,
  eventually,
  isWrite,
  messageOf,
} from '@keelson/servers';
import { comparable } from './end-state.ts';
import { type FaultName, type Levers, faults } from './faults.ts';
import { History } from './history.ts';
import type { Stage, Subject } from './stage.ts';

const STEP_TIMEOUT_MS = 60_000;
/** A service that sends nothing for this long has done what it will with what it knows. */
const QUIET_MS = 400;
const LONGEST_LAG_MS = 2000;

export interface Recording {
  /** Such as `patch internalrequests/status`. */
  readonly writes: readonly string[];
  readonly endState: unknown;
}

export interface Injection {
  readonly fault: FaultName;
  /** Counted from 1, over all the service's clusters. */
  readonly write: number;
}

/** Events are best effort, and no end state depends on one. */
const counts = (request: ProxiedRequest): boolean =>
  isWrite(request) && request.resource !== 'events';

const describe = ({ verb, resource, subresource }: ProxiedRequest): string =>
  `${verb} ${resource}${subresource && `/${subresource}`}`;

/** One play of a scenario through the proxies, with at most one fault. */
class Trial {
  readonly #subject: Subject;
  readonly #proxies: readonly FaultProxy[];
  readonly #history = new History();
  readonly #doomed = new AbortController();
  readonly #recoveries: Promise<unknown>[] = [];
  readonly #writes: ProxiedRequest[] = [];
  readonly #signal: AbortSignal;

  constructor({ sandbox }: Stage, subject: Subject) {
    this.#subject = subject;
    this.#proxies = [subject.service.proxy, subject.remoteIdentity?.proxy ?? []].flat();
    this.#signal = AbortSignal.any([this.#doomed.signal, sandbox.watchdog.signal]);
  }

  async run(injection?: Injection, expected?: Recording): Promise<Recording> {
    const { scenario, service } = this.#subject;
    const wait = { signal: this.#signal, timeoutMs: STEP_TIMEOUT_MS };
    const script = await this.#subject.prepare(this.#history, wait);
    const undo = [this.#watchInvariants(), ...this.#proxies.map((p) => this.#arm(p, injection))];
    const settledState = async (): Promise<unknown[]> => {
      await this.#quiet();
      await Promise.all(this.#recoveries);
      const state = comparable(await script.endState(), scenario.varying);
      if (expected) deepStrictEqual(state, expected.endState);
      deepStrictEqual(this.#history.violations(scenario.invariants), []);
      return state;
    };

    try {
      await script.play();
      const endState = await eventually('it rests in the right state', settledState, wait);
      return { endState, writes: this.#writes.map(describe) };
    } catch (cause) {
      const report = [
        injection ? `${injection.fault} write ${injection.write}` : 'with no fault',
        messageOf(cause),
        'Its writes:',
        ...this.#writes.map(
          (w, index) => `${index + 1} ${describe(w)} ${w.name} ${w.status ?? '-'}`,
        ),
        'Its log:',
        service.replica.process.tail(15),
      ];
      throw new Error(`${scenario.service}, ${report.join('\n')}`, { cause });
    } finally {
      for (const step of undo) step();
      this.#history.stop();
      await Promise.all(this.#recoveries);
      await script.cleanUp();
      await this.#quiet(LONGEST_LAG_MS);
    }
  }

  /** Numbers the writes as they arrive, and lets the chosen one meet its fault. */
  #arm(proxy: FaultProxy, injection: Injection | undefined): () => void {
    const isChosen = (request: ProxiedRequest): boolean =>
      counts(request) && this.#writes.push(request) === injection?.write;
    const fault = faults[injection?.fault ?? 'killed just after'](this.#levers, proxy);
    const rule = proxy.inject(fault, isChosen, Infinity);
    return () => rule.remove();
  }

  readonly #levers: Levers = {
    crash: async () => {
      const { service } = this.#subject;
      const dead = service.kill();
      this.#recover(dead.then(() => service.start()).then(() => this.#quiet(LONGEST_LAG_MS)));
      await dead;
    },
    whenQuiet: (end) => this.#recover(this.#quiet(LONGEST_LAG_MS).then(end)),
  };

  #recover(recovery: Promise<unknown>): void {
    this.#recoveries.push(recovery.catch((error: unknown) => this.#doomed.abort(error)));
  }

  /** One watch may be ahead of another for a moment, so a violation counts when it lasts. */
  #watchInvariants(): () => void {
    let earlier: string[] = [];
    const timer = setInterval(() => {
      const violations = this.#history.violations(this.#subject.scenario.invariants);
      const lasting = violations.filter((violation) => earlier.includes(violation));
      if (lasting.length > 0) this.#doomed.abort(new Error(lasting.join('\n')));
      earlier = violations;
    }, 2000);
    return () => clearInterval(timer);
  }

  async #quiet(atMostMs = STEP_TIMEOUT_MS): Promise<void> {
    const total = (): number => this.#proxies.reduce((sum, p) => sum + p.requests.length, 0);
    for (let waitedMs = 0, before = -1; before !== total() && waitedMs < atMostMs;) {
      before = total();
      waitedMs += await delay(QUIET_MS, QUIET_MS);
    }
  }
}

/** Plays the scenario with no fault. */
export function record(stage: Stage, subject: Subject): Promise<Recording> {
  return new Trial(stage, subject).run();
}

/**
 * Plays the scenario with one fault, and throws unless it keeps the invariants and reaches the clean
 * run's end state. Returns false if this run made fewer writes, so that it never met the fault.
 */
export async function replay(
  stage: Stage,
  subject: Subject,
  clean: Recording,
  injection: Injection,
): Promise<boolean> {
  const { writes } = await new Trial(stage, subject).run(injection, clean);
  return writes.length >= injection.write;
}

/** With a Lease, every crash would cost its 15 s. Leader election has tests of its own. */
export const forReplay = { proxy: true, values: { leaderElection: { enabled: false } } };
