import { isStale, keyOf } from '@keelson/kube';
import { type ControllerDefinition, load } from '@keelson/operator';
import {
  causesOf,
  type Outcome,
  pipeline,
  requeueWithError,
  type RuntimeContext,
} from '@keelson/tasks';
import { unobserved } from './decisions/status.ts';
import { ensureBackendsAreProbed } from './operations/ensure-backends-are-probed.ts';
import { ensureBackgroundMigrationsAreRead } from './operations/ensure-background-migrations-are-read.ts';
import { ensureCachesAreCurrent } from './operations/ensure-caches-are-current.ts';
import { ensureStatusIsCurrent } from './operations/ensure-status-is-current.ts';
import { ensureTLSPolicyIsObserved } from './operations/ensure-tls-policy-is-observed.ts';
import { ensureWorkloadsAreObserved } from './operations/ensure-workloads-are-observed.ts';
import { type Service, stopPolling } from './service.ts';
import { gitlabKey } from './state.ts';
import { gitlabTriggers } from './triggers.ts';
import { gitlabs } from './views.ts';
import { writeStatus } from './write-status.ts';

export function gitlabController(service: Service): ControllerDefinition {
  const { cluster, events, unwritten } = service;

  function whenGone(key: string): void {
    stopPolling(service, key);
    unwritten.delete(key);
  }

  /** The bus tells what is stored, so it must not vouch for a status that a pass could not renew. */
  function errorHandler(error: Error, { state }: RuntimeContext): Outcome {
    const gitlab = state.find(gitlabKey);
    if (gitlab && !causesOf(error).every(isStale)) unwritten.add(keyOf(gitlab));
    return requeueWithError(error);
  }

  return {
    name: 'gitlab',
    triggers: gitlabTriggers(service),
    // A status that could not be written must not stay stale for long after the cause has passed.
    backoff: { firstMs: 5, maxMs: 10_000 },
    task: pipeline(
      'gitlab',
      [
        load(cluster, gitlabs, gitlabKey, {
          events,
          whenGone,
          reportFailure(gitlab, { message }, context) {
            context.state.set(gitlabKey, gitlab);
            return writeStatus(service, unobserved(gitlab, message, new Date()), context);
          },
        }),
        ensureCachesAreCurrent(service),
        ensureWorkloadsAreObserved(service),
        ensureBackendsAreProbed(service),
        ensureBackgroundMigrationsAreRead(service),
        ensureTLSPolicyIsObserved(service),
        ensureStatusIsCurrent(service),
      ],
      { errorHandler },
    ),
  };
}
