import { type Manifest, ManifestWork } from '@keelson/api-ocm';
import { jsonEqual } from '@keelson/kube';
import type { SandboxCluster } from '@keelson/testing';
import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import { type AdmissionRequest, serveWebhook } from '../admission.ts';
import { isAllowed, userOf } from './access-review.ts';

export const EMPTY_WORK = {
  kind: ManifestWork,
  refused: { metadata: { name: 'empty' }, spec: {} },
};

/** A stand-in for OCM's ManifestWork webhook. */
export function startWebhook(hub: SandboxCluster, manifestLimit: number): Promise<void> {
  return serveWebhook(hub, {
    name: 'manifestworkvalidators.admission.work.open-cluster-management.io',
    ...EMPTY_WORK,
    objection: (request, body) =>
      sizeProblem(body, manifestLimit) ??
      manifestProblem(request.object.spec.workload?.manifests ?? []) ??
      executorProblem(hub, request),
  });
}

/** Measures the very bytes that the API server sent, each as one protobuf field. */
function sizeProblem(body: string, limit: number): string | undefined {
  const tree = parseTree(body);
  const list =
    tree && findNodeAtLocation(tree, 'request.object.spec.workload.manifests'.split('.'));
  let size = 0;
  for (const { offset, length } of list?.children ?? []) {
    const bytes = Buffer.byteLength(body.slice(offset, offset + length));
    size += 1 + Math.ceil(bytes.toString(2).length / 7) + bytes;
  }
  if (size <= limit) return undefined;
  return `the size of manifests is ${size} bytes which exceeds the ${limit} limit`;
}

function manifestProblem(manifests: Manifest[]): string | undefined {
  if (manifests.length === 0) return 'manifests should not be empty';
  const seen = new Set<string>();
  for (const manifest of manifests) {
    const metadata = manifest.metadata as { name?: string; generateName?: string } | undefined;
    if (!metadata?.name) return 'name must be set in manifest';
    if (metadata.generateName) return 'generateName must not be set in manifest';
    const { namespace = '', name } = manifest.metadata;
    const identity = `${manifest.apiVersion} ${manifest.kind} ${namespace}/${name}`;
    if (seen.has(identity)) return `duplicate manifest for ${identity}`;
    seen.add(identity);
  }
  return undefined;
}

async function executorProblem(
  hub: SandboxCluster,
  { object, oldObject, userInfo }: AdmissionRequest<ManifestWork>,
): Promise<string | undefined> {
  const account = object.spec.executor?.subject.serviceAccount;
  if (!account || jsonEqual(object.spec.executor, oldObject?.spec.executor)) return undefined;
  const allowed = await isAllowed(hub, {
    user: userInfo.username,
    groups: userInfo.groups,
    resourceAttributes: {
      verb: 'execute-as',
      group: 'work.open-cluster-management.io',
      resource: 'manifestworks',
      namespace: object.metadata.namespace,
      name: userOf(account),
    },
  });
  if (allowed) return undefined;
  return `user ${userInfo.username} cannot manipulate the Manifestwork with executor ${account.namespace}/${account.name} in namespace ${object.metadata.namespace}`;
}
