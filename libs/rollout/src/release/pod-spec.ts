import type { Manifest } from '@keelson/api-ocm';
import { groupKindOf, idOf } from '@keelson/manifestwork';

const TEMPLATE = ['spec', 'template', 'spec'];
const PATHS = new Map([
  ['/Pod', ['spec']],
  ['/ReplicationController', TEMPLATE],
  ['apps/DaemonSet', TEMPLATE],
  ['apps/Deployment', TEMPLATE],
  ['apps/ReplicaSet', TEMPLATE],
  ['apps/StatefulSet', TEMPLATE],
  ['batch/CronJob', ['spec', 'jobTemplate', ...TEMPLATE]],
  ['batch/Job', TEMPLATE],
]);

/** Where one of Kubernetes' own workloads has the spec of its pods. */
export function podSpecPathOf(manifest: Manifest): readonly string[] | undefined {
  return PATHS.get(groupKindOf(idOf(manifest)));
}
