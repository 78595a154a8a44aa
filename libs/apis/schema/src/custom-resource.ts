import type { Kind, KubeObject, NamespacedObject } from '@keelson/kube';
import type * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { structuralSchema } from './structural-schema.ts';

export interface PrinterColumn {
  name: string;
  type: 'string' | 'integer' | 'boolean' | 'date';
  jsonPath: string;
  description?: string;
  priority?: number;
}

interface CustomResourceOptions<Group, Version, Name, Schema, Scope> {
  group: Group;
  version: Version;
  kind: Name;
  plural: string;
  /** Default `Namespaced`. */
  scope?: Scope;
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
  /** Throws, naming the field, if Kubernetes cannot express the schema. */
  definition(): CustomResourceDefinition;
}

type AnyScope = 'Namespaced' | 'Cluster';
type AnyOptions = CustomResourceOptions<string, string, string, z.ZodObject, AnyScope>;

/** The server fills in defaults, but runs no transform: only then is zod's output what is read. */
type Defaulted<Schema extends z.ZodObject> =
  z.input<Schema> extends z.output<Schema>
    ? unknown
    : z.output<Schema> extends z.input<Schema>
      ? { readonly defaulted?: z.output<Schema> }
      : unknown;

const MAX_REPORTED_ISSUES = 5;

/** A kind whose type, validation and CRD all come from one schema. */
export function customResource<
  const Group extends string,
  const Version extends string,
  const Name extends string,
  Schema extends z.ZodObject,
  Scope extends AnyScope = 'Namespaced',
>(
  options: CustomResourceOptions<Group, Version, Name, Schema, Scope>,
): CustomResource<
  (Scope extends 'Cluster' ? KubeObject : NamespacedObject) & {
    apiVersion: `${Group}/${Version}`;
    kind: Name;
  } & z.input<Schema> &
    Defaulted<Schema>
>;
export function customResource(options: AnyOptions): CustomResource {
  return {
    apiVersion: `${options.group}/${options.version}`,
    kind: options.kind,
    plural: options.plural,
    namespaced: options.scope !== 'Cluster',
    hasConditions: 'conditions' in fieldsOf(options.schema.shape.status),
    validate: (object) => problemWith(bodyOf(object, options.schema), options.schema),
    definition: () => definitionOf(options),
  };
}

/** The fields of an object schema, through `.optional()` and its like. */
function fieldsOf(schema: unknown): object {
  const def = (schema as z.ZodType | undefined)?.def as
    { shape?: object; innerType?: unknown } | undefined;
  return def?.shape ?? (def?.innerType ? fieldsOf(def.innerType) : {});
}

function problemWith(object: unknown, schema: z.ZodObject): string | undefined {
  return schema
    .safeParse(object)
    .error?.issues.slice(0, MAX_REPORTED_ISSUES)
    .map(({ path, message }) => (path.length > 0 ? `${toDotPath(path)}: ${message}` : message))
    .join('; ');
}

/** A strict schema would take the three fields that every object has for unknown ones. */
function bodyOf(object: unknown, { def, shape }: z.ZodObject): unknown {
  if (def.catchall?._zod.def.type !== 'never') return object;
  const fields = Object.entries(object as object);
  return Object.fromEntries(
    fields.filter(([name]) => name in shape || !['apiVersion', 'kind', 'metadata'].includes(name)),
  );
}

function definitionOf(options: AnyOptions): CustomResourceDefinition {
  const { group, version, kind, plural, shortNames, categories, labels, schema } = options;
  const body = structuralSchema(schema);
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
      scope: options.scope ?? 'Namespaced',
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
