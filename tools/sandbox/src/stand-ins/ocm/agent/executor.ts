import type { Manifest, ManifestWorkSpec } from '@keelson/api-ocm';
import { messageOf } from '@keelson/servers';
import { isAllowed, userOf } from '../access-review.ts';
import { isOrphaned } from './configs.ts';
import type { Address, ManagedObjects } from './managed-objects.ts';

/** The agent looks again only after a minute. */
export class NotAllowed extends Error {}

/** Throws unless the work's executor, if it has one, could write this manifest itself. */
export async function checkExecutor(
  objects: ManagedObjects,
  spec: ManifestWorkSpec,
  address: Address,
  manifest: Manifest,
): Promise<void> {
  const account = spec.executor?.subject.serviceAccount;
  if (!account) return;
  const { group = '', resource } = address;
  const { namespace = '', name } = objects.refOf(address);
  const home = objects.namespaceOf(account.namespace);
  const user = userOf({ namespace: home, name: account.name });
  const groups = [
    'system:authenticated',
    'system:serviceaccounts',
    `system:serviceaccounts:${home}`,
  ];
  const refusal = (detail = ''): Error =>
    new NotAllowed(
      `not allowed to apply the resource ${group} ${resource}, ${namespace} ${name}${detail}, will try again in 1m0s`,
    );

  const verbs = ['get', 'create', 'update', 'patch'];
  for (const verb of isOrphaned(spec, address) ? verbs : [...verbs, 'delete']) {
    const resourceAttributes = { verb, group, resource, namespace, name };
    if (!(await isAllowed(objects.cluster, { user, groups, resourceAttributes }))) throw refusal();
  }

  // Only the API server can tell whether a role or a binding grants more than its writer holds.
  if (group !== 'rbac.authorization.k8s.io') return;
  try {
    const input = JSON.stringify(objects.placed(address, manifest));
    const dryRun = ['create', '--dry-run=server', '--validate=false', '--filename=-'];
    await objects.cluster.kubectl([...dryRun, `--as=${user}`], { input });
  } catch (error) {
    if (messageOf(error).includes('(Forbidden)')) throw refusal(', error: permission escalation');
    if (!messageOf(error).includes('(AlreadyExists)')) throw error;
  }
}
