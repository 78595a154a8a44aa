import { WorkBundle } from '@keelson/api-keelson';
import { findCondition, patchStatus } from '@keelson/kube';
import { type Outcome, type RuntimeContext, stopProcessing } from '@keelson/tasks';
import { settle } from './decisions/status.ts';
import type { Trouble } from './decisions/trouble.ts';
import type { Verdict } from './decisions/verdict.ts';
import type { Service } from './service.ts';
import { bundleKey, passKey, rowsByName } from './state.ts';

/** The one place where status is written. A new reason is also recorded as an Event. */
export async function writeStatus(
  { hub, events }: Service,
  verdict: Verdict,
  context: RuntimeContext,
): Promise<void> {
  const bundle = context.state.get(bundleKey);
  const pass = context.state.get(passKey);
  const status = settle({ ...pass.status, clusters: rowsByName(pass) }, verdict, {
    generation: bundle.metadata.generation,
    now: new Date(),
  });
  const stored = await patchStatus(hub.client, WorkBundle, bundle, status, context);
  context.state.set(bundleKey, stored);

  const { state, reason, message } = verdict;
  if (findCondition(bundle.status?.conditions, 'Ready')?.reason === reason) return;
  context.logger.info({ revision: status.revision, state, reason }, 'The bundle changed state');
  events[state === 'Stalled' ? 'warning' : 'normal'](stored, reason, message);
}

/** Ends the pass with every cluster as it is. Whatever mends the cause starts another. */
export async function stall(
  service: Service,
  { reason, message }: Trouble,
  context: RuntimeContext,
): Promise<Outcome> {
  await writeStatus(service, { state: 'Stalled', reason, message }, context);
  return stopProcessing();
}
