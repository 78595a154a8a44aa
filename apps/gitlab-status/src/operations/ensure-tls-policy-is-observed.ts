import { continueProcessing, operation, type Task } from '@keelson/tasks';
import { tlsCondition } from '../decisions/tls.ts';
import type { Service } from '../service.ts';
import { gitlabKey, tlsKey } from '../state.ts';

/** Works out TLSReady from what the bus has said of the policy in `spec.tlsPolicyRef`. */
export function ensureTLSPolicyIsObserved({ policies }: Service): Task {
  return operation('ensureTLSPolicyIsObserved', async ({ state }) => {
    const { metadata, spec } = state.get(gitlabKey);
    if (!spec?.tlsPolicyRef) return continueProcessing();

    await policies.settled;
    const ref = { namespace: metadata.namespace, ...spec.tlsPolicyRef };
    state.set(tlsKey, tlsCondition(ref, policies.get(ref)));
    return continueProcessing();
  });
}
