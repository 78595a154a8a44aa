import type { AdminAPI, GitLab } from '@keelson/api-gitlab';
import { reconcileRequestOf } from '@keelson/operator';
import { type BackgroundCondition, backgroundUnknown } from '../decisions/background-migrations.ts';
import type { Position } from '../decisions/upgrade.ts';
import type { PollTarget } from '../poller.ts';
import { intervalMsOf } from '../probe/plan.ts';

export interface AdminTarget extends PollTarget {
  readonly namespace: string;
  readonly api: AdminAPI;
  /** The version that the answering GitLab has to run. */
  readonly version: string;
  readonly intervalMs: number;
}

/** Whom to ask about background migrations, or the condition when asking would prove nothing. */
export function planAdminCheck(
  gitlab: GitLab,
  { running, movingTo, migrations }: Position,
): AdminTarget | { readonly skipped: BackgroundCondition } {
  const { namespace, uid } = gitlab.metadata;
  const api = gitlab.spec?.adminAPI;
  if (!api) {
    return {
      skipped: backgroundUnknown(
        'NoToken',
        'name a Secret with a token in spec.adminAPI.secretName',
      ),
    };
  }
  if (!running)
    return { skipped: backgroundUnknown('NotChecked', 'the running version is not known') };
  if (movingTo || migrations.status !== 'True') {
    return { skipped: backgroundUnknown('NotChecked', 'the schema migrations may yet queue more') };
  }
  const intervalMs = intervalMsOf(gitlab);
  return {
    // The message names the migrations Job, and each Job can queue new ones.
    subject: JSON.stringify([uid, running, migrations.message, api]),
    occasion: [intervalMs, reconcileRequestOf(gitlab)],
    namespace,
    api,
    version: running,
    intervalMs,
  };
}
