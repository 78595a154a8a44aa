import { type ControllerDefinition, load } from '@keelson/operator';
import { pipeline } from '@keelson/tasks';
import { unobserved } from './decisions/status.ts';
import { ensureBackendsAreProbed } from './operations/ensure-backends-are-probed.ts';
import { ensureStatusIsCurrent } from './operations/ensure-status-is-current.ts';
import { ensureTLSPolicyIsObserved } from './operations/ensure-tls-policy-is-observed.ts';
import { ensureWorkloadsAreObserved } from './operations/ensure-workloads-are-observed.ts';
import type { Service } from './service.ts';
import { gitlabKey } from './state.ts';
import { gitlabTriggers } from './triggers.ts';
import { gitlabs } from './views.ts';
import { writeStatus } from './write-status.ts';

export function gitlabController(service: Service): ControllerDefinition {
  const { cluster, events, prober } = service;
  return {
    name: 'gitlab',
    triggers: gitlabTriggers(service),
    // A status that could not be written must not stay stale for long after the cause has passed.
    backoff: { firstMs: 5, maxMs: 10_000 },
    task: pipeline('gitlab', [
      load(cluster, gitlabs, gitlabKey, {
        events,
        whenGone: (key) => prober.forget(key),
        reportFailure: (gitlab, { message }, context) => {
          context.state.set(gitlabKey, gitlab);
          return writeStatus(service, unobserved(gitlab, message, new Date()), context);
        },
      }),
      ensureWorkloadsAreObserved(service),
      ensureBackendsAreProbed(service),
      ensureTLSPolicyIsObserved(service),
      ensureStatusIsCurrent(service),
    ]),
  };
}
