import type { Kind, KubeObject, NamespacedObject } from '@keelson/kube';
import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';

export interface PrinterColumn {
  name: string;
  type: 'string' | 'integer' | 'boolean' | 'date';
  jsonPath: string;
  description?: string;
  priority?: number;
}

interface CustomResourceOptions<Group, Version, Name, Schema> {
  group: Group;
  version: Version;
  kind: Name;
  plural: string;
  shortNames?: string[];
  categories?: string[];
  /** Labels on the CRD itself. */
  labels?: Record<string, string>;
  printerColumns?: PrinterColumn[];
  /** Everything but `apiVersion`, `kind` and `metadata`. A `status` field becomes a subresource. */
  schema: Schema;
}

export interface CustomResourceDefinition extends KubeObject {
  spec: Record<string, unknown>;
}

export interface CustomResource<T extends KubeObject = KubeObject> extends Kind<T> {
  readonly validate: (object: unknown) => string | undefined;
  definition(): CustomResourceDefinition;
}

const MAX_REPORTED_ISSUES = 5;

/** A namespaced kind whose type, validation and CRD all come from one schema. */
export function customResource<
  const Group extends string,
  const Version extends string,
  const Name extends string,
  Schema extends z.ZodObject,
>(
  options: CustomResourceOptions<Group, Version, Name, Schema>,
): CustomResource<
  NamespacedObject & { apiVersion: `${Group}/${Version}`; kind: Name } & z.input<Schema>
>;
export function customResource(
  options: CustomResourceOptions<string, string, string, z.ZodObject>,
): CustomResource {
  return {
    apiVersion: `${options.group}/${options.version}`,
    kind: options.kind,
    plural: options.plural,
    namespaced: true,
    validate: (object) =>
      options.schema
        .safeParse(object)
        .error?.issues.slice(0, MAX_REPORTED_ISSUES)
        .map((issue) => `${toDotPath(issue.path)}: ${issue.message}`)
        .join('; '),
    definition: () => definitionOf(options),
  };
}

function definitionOf(
  options: CustomResourceOptions<string, string, string, z.ZodObject>,
): CustomResourceDefinition {
  const { group, version, kind, plural, shortNames, categories, labels, schema } = options;
  // Output mode would add `additionalProperties: false`, which a CRD may not have.
  const body = z.toJSONSchema(schema, { target: 'openapi-3.0', io: 'input' });
  const properties = {
    apiVersion: { type: 'string', description: 'The API group and version of this object.' },
    kind: { type: 'string', description: 'The kind of this object.' },
    metadata: { type: 'object' },
    ...body.properties,
  };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}`, ...(labels && { labels }) },
    spec: {
      group,
      scope: 'Namespaced',
      names: {
        kind,
        listKind: `${kind}List`,
        plural,
        singular: kind.toLowerCase(),
        ...(shortNames && { shortNames }),
        ...(categories && { categories }),
      },
      versions: [
        {
          name: version,
          served: true,
          storage: true,
          ...('status' in schema.shape && { subresources: { status: {} } }),
          ...(options.printerColumns && { additionalPrinterColumns: options.printerColumns }),
          schema: { openAPIV3Schema: { ...body, properties } },
        },
      ],
    },
  };
}
