import { continueProcessing, operation, type Task } from '@keelson/tasks';
import { verdictOf } from '../decisions/verdict.ts';
import type { Service } from '../service.ts';
import { passKey, rowsByName } from '../state.ts';
import { writeStatus } from '../write-status.ts';

/**
 * Stores what was decided before any of it is done. After a crash, no cluster has changed that the
 * status does not know of; and a pass that read an outdated bundle fails here, having done nothing.
 */
export function ensureStatusIsStored(service: Service): Task {
  return operation('ensureStatusIsStored', async (context) => {
    const pass = context.state.get(passKey);
    const { hold, pause, blocked } = pass;
    await writeStatus(
      service,
      verdictOf({ rows: rowsByName(pass), hold: hold ?? pause, blocked }),
      context,
    );
    return continueProcessing();
  });
}
