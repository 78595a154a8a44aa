import type { GitLab, GitLabCondition } from '@keelson/api-gitlab';
import { action, fromKey, type Task } from '@keelson/tasks';
import { tlsCondition } from '../decisions/tls.ts';
import type { Service } from '../service.ts';
import { gitlabKey, tlsKey } from '../state.ts';

/** Works out TLSReady from what the bus has said of the policy in `spec.tlsPolicyRef`. */
export function ensureTLSPolicyIsObserved({ policies }: Service): Task {
  async function observe({ metadata, spec }: GitLab): Promise<GitLabCondition<'TLSReady'>> {
    await policies.settled;
    const ref = { namespace: metadata.namespace, name: '', ...spec?.tlsPolicyRef };
    return tlsCondition(ref, policies.get(ref));
  }

  return action('ensureTLSPolicyIsObserved', fromKey(gitlabKey, observe), {
    guard: fromKey(gitlabKey, ({ spec }) => spec?.tlsPolicyRef !== undefined),
    register: { key: tlsKey },
  });
}
