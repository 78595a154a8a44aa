import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { CustomResourceDefinition } from '@keelson/api-schema';
import { groupOf, type Kind, resourceName } from '@keelson/kube';
import type { CrdSource } from '@keelson/servers';
import type { Crds } from '@keelson/testing';
import { isReal, projectOf, type RealFile, realPath } from './real/folder.ts';

const configured = process.env.KEELSON_UPSTREAM_DIR;

/** A folder of other projects' real CRDs and data to test against, if there is one. */
export const upstreamDir = configured ? resolve(configured) : undefined;

/** Another project's CRDs. */
interface CrdSet {
  /** The manifests whose CRDs are installed when that project's real programs run. */
  readonly real?: RealFile | readonly RealFile[];
  /** The real ones: a folder or file under `crds/` in the upstream folder. */
  readonly upstream?: string;
  /** What is installed when there is no upstream folder. */
  readonly small?: readonly object[];
}

/** The truest of a project's CRDs that are at hand, chosen when a cluster starts. */
export const crdSet = (set: CrdSet): Crds & CrdSet => Object.assign(() => sourcesOf(set), set);

function sourcesOf({ real = [], upstream, small = [] }: CrdSet): readonly CrdSource[] {
  const files = [real].flat().filter((file) => isReal(projectOf(file)));
  if (files.length > 0) return files.map(realPath);
  if (!upstreamDir || !upstream) return small;
  const path = resolve(upstreamDir, 'crds', upstream);
  if (existsSync(path)) return [path];
  throw new Error(`${path} does not exist: mend KEELSON_UPSTREAM_DIR, or unset it.`);
}

interface SmallCrdOptions {
  /** Whether there is a status subresource. Default true. */
  readonly status?: boolean;
  /** OpenAPI for the parts of `spec` that need defaults or validation. */
  readonly spec?: object;
  readonly printerColumns?: readonly object[];
}

/** An object whose fields are all kept, known or not. */
export const openObject = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };

/** A CRD that serves a kind and keeps unknown fields. */
export function smallCrd(kind: Kind, options: SmallCrdOptions = {}): CustomResourceDefinition {
  const { status = true, spec, printerColumns } = options;
  const group = groupOf(kind.apiVersion);
  // The API server refuses a CRD in a Kubernetes group without this.
  const approval = { 'api-approved.kubernetes.io': 'unapproved, a stand-in for tests' };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: resourceName(kind), annotations: group.endsWith('.k8s.io') ? approval : {} },
    spec: {
      group,
      scope: kind.namespaced ? 'Namespaced' : 'Cluster',
      names: { kind: kind.kind, plural: kind.plural },
      versions: [
        {
          name: kind.apiVersion.slice(group.length + 1),
          served: true,
          storage: true,
          subresources: status ? { status: {} } : undefined,
          additionalPrinterColumns: printerColumns,
          schema: {
            openAPIV3Schema: { ...openObject, properties: { spec: { ...openObject, ...spec } } },
          },
        },
      ],
    },
  };
}
