import { nextRemoval } from '@keelson/rollout';
import { continueProcessing, operation, type Task } from '@keelson/tasks';
import { presenceOf } from '../decisions/roster.ts';
import type { Service } from '../service.ts';
import { bundleKey, passKey } from '../state.ts';
import { writeToEach } from '../writes.ts';

/** Takes works off the clusters marked `Removing`, dependants first, leaving what is to be kept. */
export function ensureWorksAreRemoved({ applier }: Service): Task {
  return operation('ensureWorksAreRemoved', async (context) => {
    const pass = context.state.get(passKey);
    if (pass.pause) return continueProcessing();
    const bundle = context.state.get(bundleKey);

    const remove = async (namespace: string): Promise<void> => {
      const works = pass.works.get(namespace) ?? [];
      const presence = presenceOf(pass.clusters.get(namespace));
      // No agent is left to wait for.
      if (presence === 'Gone') return applier.applyStep({ apply: [], delete: [...works] }, context);
      if (presence === 'Unavailable' && !bundle.metadata.deletionTimestamp) return;
      const step = await nextRemoval({
        bundle,
        works,
        readWork: (name) => applier.read({ metadata: { namespace, name } }, context),
      });
      await applier.applyStep(step, { builtFrom: works, signal: context.signal });
    };
    const leaving = [...pass.rows.values()].filter(({ state }) => state === 'Removing');
    await writeToEach(
      leaving.map(({ name }) => name),
      remove,
      context,
    );
    return continueProcessing();
  });
}
