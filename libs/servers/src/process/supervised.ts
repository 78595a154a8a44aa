import type { ChildProcess } from 'node:child_process';
import { closeSync, existsSync, openSync, readFileSync, statSync } from 'node:fs';
import { type Check, type Passed, type WaitOptions, eventually, messageOf } from '../eventually.ts';
import { lastLines } from './last-lines.ts';
import { spawnTethered } from './tether.ts';

export interface ProcessSpec {
  /** Names the log file, and the process in errors. A later process of that name appends. */
  readonly name: string;
  readonly command: string;
  readonly args?: readonly string[] | undefined;
  /** Added to this process's environment. A variable set to undefined is removed. */
  readonly env?: NodeJS.ProcessEnv | undefined;
  readonly cwd?: string | undefined;
}

export interface Exit {
  readonly code: number | null;
  readonly signal: NodeJS.Signals | null;
}

/** A long-running child process with a log file. It never outlives this process. */
export class Supervised {
  readonly name: string;
  readonly logFile: string;
  readonly pid: number;
  /** Settles when the process has ended. Never rejects. */
  readonly exited: Promise<Exit>;
  readonly #child: ChildProcess;
  readonly #logStart: number;
  readonly #ended = new AbortController();

  constructor({ name, command, args = [], env, cwd }: ProcessSpec, logFile: string) {
    if (cwd && !existsSync(cwd)) throw new Error(`Cannot start ${name}: ${cwd} does not exist.`);
    this.name = name;
    this.logFile = logFile;

    const log = openSync(logFile, 'a');
    this.#logStart = statSync(logFile).size;
    this.#child = spawnTethered(command, args, {
      cwd,
      env: { ...process.env, ...env },
      stdio: ['ignore', log, log],
    });
    closeSync(log);
    if (this.#child.pid === undefined) throw new Error(`Cannot start a process for ${name}.`);
    this.pid = this.#child.pid;

    this.exited = new Promise((resolve) => {
      this.#child.once('exit', (code, signal) => {
        this.#ended.abort(
          new Error(`${name} ended with ${signal ?? `exit code ${String(code)}`}.`),
        );
        resolve({ code, signal });
      });
    });
  }

  get running(): boolean {
    return !this.#ended.signal.aborted;
  }

  /** All that this process has written so far. */
  log(): string {
    return readFileSync(this.logFile).subarray(this.#logStart).toString();
  }

  tail(lines?: number): string {
    return lastLines(this.log(), lines);
  }

  /** `eventually`, but it ends as soon as the process does, and fails with the log's last lines. */
  async waitFor<T>(
    description: string,
    check: Check<T>,
    options: WaitOptions = {},
  ): Promise<Passed<T>> {
    const signal = AbortSignal.any([this.#ended.signal, options.signal ?? []].flat());
    try {
      return await eventually(description, check, { ...options, signal });
    } catch (cause) {
      const message = `${messageOf(cause)}\nLast lines of ${this.logFile}:\n${this.tail()}`;
      throw new Error(message, { cause });
    }
  }

  signal(signal: NodeJS.Signals): void {
    this.#child.kill(signal);
  }

  /** SIGTERM, then SIGKILL once the grace period is over, as the kubelet does. */
  async stop(graceMs = 10_000): Promise<Exit> {
    this.signal('SIGTERM');
    // A frozen process would not see the signal.
    this.signal('SIGCONT');
    const deadline = setTimeout(() => this.signal('SIGKILL'), graceMs);
    const exit = await this.exited;
    clearTimeout(deadline);
    return exit;
  }

  kill(): Promise<Exit> {
    this.signal('SIGKILL');
    return this.exited;
  }
}
