import { GitLab } from '@keelson/api-gitlab';
import { Deployment, Job, Pod, StatefulSet } from '@keelson/api-workloads';
import { defineView, keyOf, type Kind, type Stored, type View } from '@keelson/kube';
import { MIGRATIONS_APP } from './components.ts';
import type { ReleaseObject } from './decisions/installation.ts';
import {
  CHART_LABELS,
  identify,
  LABEL_SCHEMES,
  type LabelScheme,
  releaseOf,
  selectorOf,
} from './labels.ts';
import { leanPod, leanWorkload } from './projections.ts';

export const gitlabs = defineView({
  kind: GitLab,
  indexes: {
    release: (gitlab) => [releaseKeyOf(gitlab)],
    tlsPolicy: ({ metadata, spec }) =>
      spec?.tlsPolicyRef ? [keyOf({ namespace: metadata.namespace, ...spec.tlsPolicyRef })] : [],
  },
});

export type ReleaseView = View<ReleaseObject, Stored<ReleaseObject>, 'release'>;

/** Everything that a release is judged by. The API server filters, so other pods cost nothing. */
export const releaseViews: readonly ReleaseView[] = [
  releaseView(Deployment, CHART_LABELS),
  releaseView(Job, { ...CHART_LABELS, apps: [MIGRATIONS_APP] }),
  ...LABEL_SCHEMES.flatMap((scheme) => [
    releaseView(StatefulSet, scheme),
    releaseView(Pod, scheme),
  ]),
];

export function releaseKeyOf(gitlab: GitLab): string {
  return keyOf({ namespace: gitlab.metadata.namespace, name: releaseOf(gitlab) });
}

export function releaseKeysOf(object: ReleaseObject): string[] {
  const name = identify(object)?.release;
  return name === undefined ? [] : [keyOf({ namespace: object.metadata.namespace, name })];
}

function releaseView(kind: Kind<ReleaseObject>, scheme: LabelScheme): ReleaseView {
  return {
    kind,
    selector: selectorOf(scheme),
    // A list that is refused must reach the status, so the workers cannot wait for it.
    background: true,
    pageSize: 100,
    transform: (object) => (object.kind === 'Pod' ? leanPod(object) : leanWorkload(object)),
    indexes: { release: releaseKeysOf },
  };
}
