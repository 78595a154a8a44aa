import { messageOf } from '@keelson/servers';
import { type FaultName, faultNames } from './faults.ts';
import { record, type Recording, replay } from './replay.ts';
import type { Subject } from './subject.ts';
import type { Write } from './write-log.ts';

/** A failure may take minutes, and by then the next ones say little that is new. */
const MAX_FAILURES = 2;

export interface Sweep {
  /** How many replays met their fault and passed. */
  passed: number;
  /** Writes of the clean run that their replay did not make. */
  readonly missed: Write[];
  readonly failures: string[];
}

/** Replays one fault at every write of the clean run. */
export async function sweep(subject: Subject, clean: Recording, fault: FaultName): Promise<Sweep> {
  const result: Sweep = { passed: 0, missed: [], failures: [] };
  const due = [...clean.writes];
  for (const write of due) {
    try {
      if (await replay(subject, clean, { fault, write })) {
        result.passed++;
        // A replay may merge fewer status writes than the clean run did, and so have more.
        const isLast = write === due.findLast(({ action }) => action === write.action);
        if (isLast && write.action.endsWith('/status')) due.push({ ...write, nth: write.nth + 1 });
      } else if (clean.writes.includes(write)) {
        result.missed.push(write);
      }
    } catch (error) {
      if (result.failures.push(messageOf(error)) === MAX_FAILURES) break;
    }
  }
  return result;
}

/**
 * Plays the subject's script cleanly, and then once for each fault at each write. Returns how many
 * replays passed, and throws with the first fault that left another end state or broke an invariant.
 */
export async function replayEveryWrite(
  subject: Subject,
  faults: readonly FaultName[] = faultNames,
): Promise<number> {
  const clean = await record(subject);
  if (clean.writes.length === 0) {
    throw new Error('The script made the service write nothing: have `play` wait for its work.');
  }
  let total = 0;
  for (const fault of faults) {
    const { passed, failures } = await sweep(subject, clean, fault);
    if (failures.length > 0) throw new Error(failures.join('\n\n'));
    total += passed;
  }
  return total;
}
