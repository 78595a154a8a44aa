import { setTimeout as delay } from 'node:timers/promises';
import { CommandError } from '../command-error.ts';
import { note } from '../terminal.ts';
import type { Progress, Route } from './route.ts';

const EXIT_TIMED_OUT = 124;
const FIRST_POLL_MS = 250;
const MAX_POLL_MS = 5000;
const REMINDER_MS = 60_000;

function hasEnded({ phase }: Progress): boolean {
  return phase !== 'Waiting' && phase !== 'Running';
}

/**
 * Polls until the request has ended. A way that does not work at the start is an error; once the
 * request may exist, an outage is only waited out.
 */
export async function follow(route: Route, timeoutMs: number): Promise<Progress> {
  const signal =
    timeoutMs > 0 ? AbortSignal.timeout(Math.ceil(timeoutMs)) : new AbortController().signal;
  const tell = progressNotes();
  let last: Progress | undefined;
  let mayExist = false;
  for (
    let pauseMs = FIRST_POLL_MS;
    !signal.aborted;
    pauseMs = Math.min(pauseMs * 1.3, MAX_POLL_MS)
  ) {
    try {
      last = await route.poll(last !== undefined, signal);
      if (hasEnded(last)) return last;
      const { namespace, name, phase, message } = last;
      tell(`${namespace}/${name} is ${phase.toLowerCase()}${message && `: ${message}`}`);
    } catch (error) {
      if (signal.reason) break;
      mayExist ||= last !== undefined || route.mayHaveCreated(error);
      if (!mayExist || !route.isTransient(error)) throw error;
      tell(`${(error as Error).message}; trying again`);
    }
    await delay(pauseMs, undefined, { signal }).catch(() => undefined);
  }
  const left = last
    ? `${last.namespace}/${last.name}, which is left ${last.phase.toLowerCase()}`
    : 'an answer; the request may have been made';
  throw new CommandError(`timed out waiting for ${left}`, EXIT_TIMED_OUT);
}

/** Says what changes, and once a minute that nothing has. */
function progressNotes(): (text: string) => void {
  const startedAt = performance.now();
  let last = { text: '', at: startedAt };
  return (text) => {
    const at = performance.now();
    if (text === last.text && at - last.at < REMINDER_MS) return;
    last = { text, at };
    note(`[${Math.round((at - startedAt) / 1000)}s] ${text}`);
  };
}
