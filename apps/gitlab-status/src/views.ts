import { GitLab } from '@keelson/api-gitlab';
import { DaemonSet, Deployment, Job, Pod, StatefulSet } from '@keelson/api-workloads';
import {
  defineView,
  keyOf,
  type Kind,
  type LabelSelector,
  type Stored,
  type View,
} from '@keelson/kube';
import type { ReleaseObject } from './decisions/installation.ts';
import { identify, JOB_SELECTOR, ownerKeysOf, POD_SELECTORS } from './labels.ts';
import { leanPod, leanWorkload } from './projections.ts';

export const gitlabs = defineView({
  kind: GitLab,
  indexes: {
    owner: (gitlab) => ownerKeysOf(gitlab),
    tlsPolicy: ({ metadata, spec }) =>
      spec?.tlsPolicyRef ? [keyOf({ namespace: metadata.namespace, ...spec.tlsPolicyRef })] : [],
  },
});

type ReleaseView = View<ReleaseObject, Stored<ReleaseObject>, 'owner'>;

/** Everything that a release is judged by. No one selector covers the workloads that we do not know. */
export const releaseViews: readonly ReleaseView[] = [
  releaseView(Deployment),
  releaseView(StatefulSet),
  releaseView(DaemonSet),
  releaseView(Job, JOB_SELECTOR),
  ...POD_SELECTORS.map((selector) => releaseView(Pod, selector)),
];

export function ownersOf({ metadata }: ReleaseObject): readonly string[] {
  return identify(metadata).owners;
}

function releaseView(kind: Kind<ReleaseObject>, selector?: LabelSelector): ReleaseView {
  return {
    kind,
    selector,
    // A list that is refused must reach the status, so the workers cannot wait for it.
    background: true,
    pageSize: 100,
    transform: (object) => (object.kind === 'Pod' ? leanPod(object) : leanWorkload(object)),
    indexes: { owner: ownersOf },
  };
}
