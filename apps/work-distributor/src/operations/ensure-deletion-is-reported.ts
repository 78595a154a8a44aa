import { continueProcessing, operation, type Task } from '@keelson/tasks';
import { removing } from '../decisions/removal.ts';
import { presenceOf } from '../decisions/roster.ts';
import { listNames } from '../decisions/trouble.ts';
import type { Service } from '../service.ts';
import { passKey, rowsByName } from '../state.ts';
import { writeStatus } from '../write-status.ts';
import { writeFailure } from '../writes.ts';

/** Marks every cluster that has works of a deleted bundle as `Removing`, and says who is slow. */
export function ensureDeletionIsReported(service: Service): Task {
  return operation('ensureDeletionIsReported', async (context) => {
    const pass = context.state.get(passKey);
    pass.rows.clear();
    if (pass.works.size === 0) return continueProcessing();

    for (const name of pass.works.keys()) {
      const row = removing(name, presenceOf(pass.clusters.get(name)));
      pass.rows.set(name, { ...row, ...writeFailure(pass, name) });
    }
    const rows = rowsByName(pass);
    const slow = rows.find(({ message }) => message);
    const cause = slow?.message ? `; ${slow.name}: ${slow.message}` : '';
    const message = `Waiting for the works on ${listNames(rows)} to go${cause}`;
    await writeStatus(service, { state: 'Reconciling', reason: 'Deleting', message }, context);
    return continueProcessing();
  });
}
