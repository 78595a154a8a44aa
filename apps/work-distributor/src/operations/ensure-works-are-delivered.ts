import { continueProcessing, operation, type Task } from '@keelson/tasks';
import { hasWrites, stepFor } from '../cluster-step.ts';
import type { Service } from '../service.ts';
import { passKey, rolloutKey, wakeBy } from '../state.ts';
import { writeToEach } from '../writes.ts';

/**
 * Takes the next safe step on each cluster that has had its turn. That is the repair of a work
 * changed by hand too, which therefore never brings a revision to a cluster early.
 */
export function ensureWorksAreDelivered(service: Service): Task {
  return operation('ensureWorksAreDelivered', async (context) => {
    const pass = context.state.get(passKey);
    if (pass.pause) return continueProcessing();
    const { revision } = context.state.get(rolloutKey);

    const unfinished = [...pass.rows.values()].filter(
      (row) => row.revision === revision && (row.state === 'Progressing' || row.state === 'Failed'),
    );
    const deliver = async (name: string): Promise<void> => {
      const cluster = pass.clusters.get(name);
      if (!cluster) return;
      const memory = pass.memory.of(name);
      const judged = memory.step;
      const step = await stepFor(service, cluster, context);
      if (hasWrites(step.result)) {
        const builtFrom = pass.works.get(name) ?? [];
        await service.applier.applyStep(step.result, { builtFrom, signal: context.signal });
        // It holds the bodies of the manifests, and has served.
        memory.step = undefined;
      } else if (step !== judged) {
        // A turn that needs no write brings no event, and has yet to be judged.
        wakeBy(pass, 0);
      }
    };
    await writeToEach(
      unfinished.map(({ name }) => name),
      deliver,
      context,
    );
    return continueProcessing();
  });
}
