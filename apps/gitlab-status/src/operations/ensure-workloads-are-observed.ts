import type { GitLab } from '@keelson/api-gitlab';
import { action, fromKey, type RuntimeContext, type Task } from '@keelson/tasks';
import { assemble, type Installation } from '../decisions/installation.ts';
import { ownerKeysOf } from '../labels.ts';
import type { Service } from '../service.ts';
import { gitlabKey, installationKey } from '../state.ts';
import { releaseViews } from '../views.ts';

/** Finds the workloads of the release, and the proxies of its Gateway. */
export function ensureWorkloadsAreObserved({ cluster }: Service): Task {
  async function find(gitlab: GitLab, context: RuntimeContext): Promise<Installation> {
    const lookups = ownerKeysOf(gitlab).flatMap((key) =>
      releaseViews.map((view) => cluster.loader.lookup(view, 'owner', key, context)),
    );
    return assemble(gitlab, (await Promise.all(lookups)).flat());
  }

  return action('ensureWorkloadsAreObserved', fromKey(gitlabKey, find), {
    register: { key: installationKey },
  });
}
