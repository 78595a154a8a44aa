import { deepStrictEqual } from 'node:assert';
import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import {
  type FaultProxy,
  type ProxiedRequest,
  around,
  eventually,
  messageOf,
} from '@keelson/servers';
import { comparable } from './end-state.ts';
import { type FaultName, type Levers, faults } from './faults.ts';
import { History } from './history.ts';
import type { Script, Subject } from './subject.ts';
import { type Write, WriteLog, nameOf } from './write-log.ts';

const STEP_TIMEOUT_MS = 60_000;
/** A service that sends nothing for this long has done what it will with what it knows. */
const QUIET_MS = 400;
/** Longer, because an end state that was recorded too early would fail every replay. */
const CLEAN_QUIET_MS = 2000;
const LONGEST_LAG_MS = 2000;

export interface Recording {
  readonly writes: readonly Write[];
  readonly endState: unknown;
}

export interface Injection {
  readonly fault: FaultName;
  readonly write: Write;
}

/** One play of a scenario through the proxies, with at most one fault. */
class Trial {
  readonly #subject: Subject;
  readonly #proxies: readonly FaultProxy[];
  readonly #history = new History();
  readonly #doomed = new AbortController();
  readonly #recoveries: Promise<unknown>[] = [];
  readonly #writeLog = new WriteLog();
  readonly #signal: AbortSignal;

  constructor(subject: Subject) {
    this.#subject = subject;
    this.#proxies = [subject.service.proxy, subject.remoteIdentity?.proxy ?? []].flat();
    this.#signal = AbortSignal.any([this.#doomed.signal, subject.sandbox.watchdog.signal]);
  }

  async run(injection?: Injection, expected?: Recording): Promise<Recording> {
    const wait = { signal: this.#signal, timeoutMs: STEP_TIMEOUT_MS };
    const script = await this.#subject.prepare(this.#history, wait);
    const undo = [this.#watchInvariants(), ...this.#proxies.map((p) => this.#arm(p, injection))];
    const cleanUp = async (): Promise<void> => {
      for (const step of undo) step();
      this.#history.stop();
      await this.#recovered();
      await script.cleanUp?.();
      await this.#quiet();
    };

    let recording: Recording;
    try {
      await script.play(this.#recovered);
      const atRest = (): Promise<Recording> => this.#atRest(script, expected);
      recording = await eventually('it rests in the right state', atRest, wait);
    } catch (cause) {
      const failure = new Error(this.#report(injection, cause), { cause });
      // What broke the run may well break its clean-up, and is the better thing to hear of.
      await cleanUp().catch(() => undefined);
      throw failure;
    }
    await cleanUp();
    return recording;
  }

  /** Throws unless the fault is over, the service has seen all that it kept back, and all is well. */
  async #atRest(script: Script, expected: Recording | undefined): Promise<Recording> {
    const { varying = [], invariants = [] } = this.#subject;
    await this.#recovered();
    const activity = (): number => this.#requestCount + this.#recoveries.length;
    const before = activity();
    await delay(expected ? QUIET_MS : CLEAN_QUIET_MS);
    const endState = comparable(await script.endState(), varying);
    if (activity() !== before) throw new Error('it still sends requests');
    if (expected) deepStrictEqual(endState, expected.endState);
    deepStrictEqual(this.#history.violations(invariants), []);
    return { endState, writes: this.#writeLog.writes };
  }

  #report(injection: Injection | undefined, cause: unknown): string {
    const { service } = this.#subject;
    const fault = injection ? `${injection.fault} ${nameOf(injection.write)}` : 'with no fault';
    return [
      `${service.release.name}, ${fault}`,
      messageOf(cause),
      'Its writes:',
      this.#writeLog.toString(),
      'Its log:',
      service.replica.process.tail(15),
    ].join('\n');
  }

  /** Notes the writes as they arrive, and lets the chosen one meet its fault. */
  #arm(proxy: FaultProxy, injection: Injection | undefined): () => void {
    const isChosen = (request: ProxiedRequest): boolean => {
      const write = this.#writeLog.note(request);
      return !!write && isDeepStrictEqual(write, injection?.write);
    };
    const fault = injection ? faults[injection.fault](this.#levers, proxy) : around({});
    const rule = proxy.inject(fault, isChosen, Infinity);
    return () => rule.remove();
  }

  readonly #levers: Levers = {
    crash: async () => {
      const { service } = this.#subject;
      const dead = service.kill();
      this.#recover(dead.then(() => service.start()).then(() => this.#quiet()));
      await dead;
    },
    whenQuiet: (end) => this.#recover(this.#quiet().then(end)),
  };

  readonly #recovered = (): Promise<unknown> => Promise.all(this.#recoveries);

  #recover(recovery: Promise<unknown>): void {
    this.#recoveries.push(recovery.catch((error: unknown) => this.#doomed.abort(error)));
  }

  /** One watch may be ahead of another for a moment, so a violation counts when it lasts. */
  #watchInvariants(): () => void {
    let earlier: string[] = [];
    const timer = setInterval(() => {
      const violations = this.#history.violations(this.#subject.invariants ?? []);
      const lasting = violations.filter((violation) => earlier.includes(violation));
      if (lasting.length > 0) this.#doomed.abort(new Error(lasting.join('\n')));
      earlier = violations;
    }, 2000);
    return () => clearInterval(timer);
  }

  get #requestCount(): number {
    return this.#proxies.reduce((sum, proxy) => sum + proxy.requests.length, 0);
  }

  async #quiet(): Promise<void> {
    for (let waitedMs = 0; waitedMs < LONGEST_LAG_MS; waitedMs += QUIET_MS) {
      const before = this.#requestCount;
      await delay(QUIET_MS);
      if (this.#requestCount === before) return;
    }
  }
}

/** Plays the scenario with no fault. */
export function record(subject: Subject): Promise<Recording> {
  return new Trial(subject).run();
}

/**
 * Plays the scenario with one fault, and throws unless it keeps the invariants and reaches the clean
 * run's end state. Returns false if this run never made that write, and so never met the fault.
 */
export async function replay(
  subject: Subject,
  clean: Recording,
  injection: Injection,
): Promise<boolean> {
  const { writes } = await new Trial(subject).run(injection, clean);
  return writes.some((write) => isDeepStrictEqual(write, injection.write));
}

/** With a Lease, every crash would cost its 15 s. Leader election has tests of its own. */
export const forReplay = { proxy: true, values: { leaderElection: { enabled: false } } };
