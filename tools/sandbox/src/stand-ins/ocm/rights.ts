import { groupOf, type Kind, type KubeObject, resourceName } from '@keelson/kube';
import type { SandboxCluster } from '@keelson/testing';
import { isReal } from '../../real/folder.ts';
import { installManifests } from '../../real/manifests.ts';
import { isAllowed, userOf } from './access-review.ts';

export const AGENT_ACCOUNT = {
  namespace: 'open-cluster-management-agent',
  name: 'klusterlet-work-sa',
};

const RBAC = 'rbac.authorization.k8s.io';
const AGGREGATE_TO_WORK = { 'open-cluster-management.io/aggregate-to-work': 'true' };
const MANAGE = ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete'];

export interface Rule {
  readonly apiGroups: readonly string[];
  readonly resources: readonly string[];
  readonly verbs: readonly string[];
}

const rule = (group: string, resources: string[], verbs = MANAGE): Rule => ({
  apiGroups: [group],
  resources,
  verbs,
});
const allBut = (verb: string): string[] => MANAGE.filter((each) => each !== verb);

/** What a klusterlet lets its work agent do across the cluster, besides the built-in `admin` role. */
export const STOCK_RULES = [
  rule('', ['namespaces'], ['create', 'update', 'patch', 'delete']),
  rule('', ['serviceaccounts'], ['impersonate']),
  rule(RBAC, ['rolebindings', 'clusterrolebindings']),
  rule(RBAC, ['roles', 'clusterroles'], [...MANAGE, 'escalate', 'bind']),
  rule('apiextensions.k8s.io', ['customresourcedefinitions'], allBut('patch')),
  rule(
    'admissionregistration.k8s.io',
    ['mutatingwebhookconfigurations', 'validatingwebhookconfigurations'],
    allBut('delete'),
  ),
  rule('authorization.k8s.io', ['subjectaccessreviews'], ['create']),
  rule('scheduling.k8s.io', ['priorityclasses']),
  rule('monitoring.coreos.com', ['servicemonitors']),
  rule('oauth.openshift.io', ['oauthclients']),
  rule('work.open-cluster-management.io', ['appliedmanifestworks']),
  rule('work.open-cluster-management.io', ['appliedmanifestworks/status'], ['update', 'patch']),
  rule('work.open-cluster-management.io', ['appliedmanifestworks/finalizers'], ['update']),
];

const installed = new WeakMap<SandboxCluster, Promise<void>>();

/** Makes the work agent's account and rights, once for all the agents on an API server. */
export function installKlusterlet(cluster: SandboxCluster): Promise<void> {
  const installing = installed.get(cluster) ?? install(cluster);
  installed.set(cluster, installing);
  return installing;
}

async function install(cluster: SandboxCluster): Promise<void> {
  await Promise.all([
    isReal('ocm') ? installManifests(cluster, 'ocm/manifests/klusterlet.yaml') : grant(cluster),
    cluster.startControllers(['clusterrole-aggregation-controller']),
  ]);
  // These come through aggregated roles, which start out empty.
  await untilAllowed(cluster, 'create', { group: '', resource: 'namespaces' });
  await untilAllowed(cluster, 'get', { group: '', resource: 'configmaps' });
  await untilAllowed(cluster, 'create', { group: '', resource: 'configmaps' });
}

async function grant(cluster: SandboxCluster): Promise<void> {
  const name = 'work-agent';
  await cluster.ensureNamespace(AGENT_ACCOUNT.namespace);
  const objects = [
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: AGENT_ACCOUNT },
    widening('work-agent:stock', STOCK_RULES),
    {
      apiVersion: `${RBAC}/v1`,
      kind: 'ClusterRole',
      metadata: { name },
      aggregationRule: { clusterRoleSelectors: [{ matchLabels: AGGREGATE_TO_WORK }] },
    },
    ...[name, 'admin'].map((role) => ({
      apiVersion: `${RBAC}/v1`,
      kind: 'ClusterRoleBinding',
      metadata: { name: `${name}:${role}` },
      roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: role },
      subjects: [{ kind: 'ServiceAccount', ...AGENT_ACCOUNT }],
    })),
  ];
  await Promise.all(objects.map((object) => cluster.apply(object)));
}

/** Lets the work agents on this API server manage one more kind, as an administrator would. */
export async function allowAgent(cluster: SandboxCluster, kind: Kind): Promise<void> {
  const [group, resource] = [groupOf(kind.apiVersion), kind.plural];
  await installKlusterlet(cluster);
  await cluster.apply(widening(`work-agent:${resourceName(kind)}`, [rule(group, [resource])]));
  await untilAllowed(cluster, 'delete', { group, resource });
}

function widening(name: string, rules: Rule[]): KubeObject & { rules: Rule[] } {
  const metadata = { name, labels: AGGREGATE_TO_WORK };
  return { apiVersion: `${RBAC}/v1`, kind: 'ClusterRole', metadata, rules };
}

async function untilAllowed(
  cluster: SandboxCluster,
  verb: string,
  subject: { group: string; resource: string },
): Promise<void> {
  const question = { user: userOf(AGENT_ACCOUNT), resourceAttributes: { verb, ...subject } };
  await cluster.until(`the work agent may ${verb} ${subject.resource}`, () =>
    isAllowed(cluster, question),
  );
}
