import { readFile } from 'node:fs/promises';
import type { KubeObject } from '@keelson/kube';
import type { SandboxCluster } from '@keelson/testing';
import { loadAll } from 'js-yaml';
import { type RealFile, realPath } from './folder.ts';

// A `CrdSet` installs the CRDs, a local process takes a Deployment's place, and `routeWebhooks`
// makes the one Service that is called.
const LEFT_OUT = new Set([
  'CustomResourceDefinition',
  'Deployment',
  'HorizontalPodAutoscaler',
  'Job',
  'Service',
]);

/** Applies a release's namespaces, accounts, RBAC, settings and webhook configurations. */
export async function installManifests(cluster: SandboxCluster, file: RealFile): Promise<void> {
  const filename = realPath(file);
  const documents = loadAll(await readFile(filename, 'utf8'), null, { filename });
  const objects = (documents.filter(Boolean) as KubeObject[]).filter(
    ({ kind }) => !LEFT_OUT.has(kind),
  );
  const namespaces = new Set(objects.flatMap(({ metadata }) => metadata.namespace ?? []));
  await Promise.all([...namespaces].map((name) => cluster.ensureNamespace(name)));
  for (const object of objects) await cluster.apply(object);
}
