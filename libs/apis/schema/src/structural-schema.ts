import { jsonEqual } from '@keelson/kube';
import * as z from 'zod';
import {
  CHECKS,
  INT_OR_STRING,
  KEEPS_UNKNOWN,
  pick,
  refuse,
  type SchemaNode,
} from './schema-node.ts';
import { checksOf, unionOf } from './schema-union.ts';

/** Where zod's own pass leaves a problem for ours, which knows the path. */
const PROBLEM = 'x-keelson-problem';

const KEYWORDS = new Set([
  ...CHECKS,
  ...['type', 'format', 'properties', 'additionalProperties', 'items', 'nullable', 'default'],
  ...['anyOf', 'oneOf', 'allOf', 'not', 'title', 'description', 'example', 'externalDocs'],
]);

/** Lookaround, back references, control escapes, long property names, `[^]`, and counts past 1000. */
const NOT_IN_GO = /\(\?<?[=!]|(?<!\\)\\[1-9kc]|\\[pP]\{\w{3}|\[\^\]|[{,](?!1000\})\d{4,},?\}/;

const CODE_POINT = /(?<!\\)\\u(?:([\da-fA-F]{4})|\{([\da-fA-F]+)\})/g;

/** The named schemas that a `$ref` may still enter. Meeting one twice is recursion. */
type Definitions = Readonly<Record<string, SchemaNode | undefined>>;

/** The structural schema that a CRD needs. What Kubernetes cannot express is refused by its path. */
export function structuralSchema(schema: z.ZodObject): SchemaNode {
  const { definitions = {}, ...root } = z.toJSONSchema(schema, {
    target: 'openapi-3.0',
    // What is stored is what zod is given, and not what it makes of that.
    io: 'input',
    unrepresentable: ({ zodSchema }) => ({
      [PROBLEM]: `JSON has no form for z.${zodSchema._zod.def.type}(); use a string, a number, a list or an object`,
    }),
    override: ({ zodSchema, jsonSchema }) => annotate(zodSchema, jsonSchema as SchemaNode),
  }) as SchemaNode;
  return translate(root, '', definitions as Definitions);
}

/** Adds what JSON Schema would lose. */
function annotate({ _zod: { def } }: z.core.$ZodTypes, node: SchemaNode): void {
  if (def.type === 'default') {
    const isValid = z.safeParse(def.innerType, def.defaultValue).success;
    // zod leaves out the default of a transform, though the type says that the field is there.
    if (isValid) node.default = def.defaultValue;
    else if ('default' in node) node[PROBLEM] = 'its default breaks its own rules; mend either';
    // Each read calls a default that is a function.
    if (!jsonEqual(def.defaultValue, def.defaultValue))
      node[PROBLEM] = 'its default changes; give a constant';
  }
  for (const check of def.checks ?? []) {
    const { pattern } = check._zod.def as { pattern?: RegExp };
    const flags = pattern?.flags.replace(/[^ims]/g, '');
    for (const each of flags ? [node, ...(node.allOf ?? [])] : []) {
      if (each.pattern === pattern?.source) each.pattern = `(?${flags})${each.pattern}`;
    }
  }
}

function translate(node: SchemaNode, path: string, definitions: Definitions): SchemaNode {
  if (node[KEEPS_UNKNOWN] && !node.type) {
    const { anyOf, oneOf, allOf, ...rest } = node;
    return known(rest);
  }
  if (typeof node[PROBLEM] === 'string') refuse(path, node[PROBLEM]);
  if (node.$ref) {
    const { $ref, ...rest } = node;
    const name = $ref.replace('#/definitions/', '');
    const target =
      definitions[name] ?? refuse(path, 'it holds itself; limit its depth, or use z.unknown()');
    return translate({ ...target, ...rest }, path, { ...definitions, [name]: undefined });
  }
  const [only, ...more] = node.allOf ?? [];
  if (only?.$ref && more.length === 0) {
    const { allOf, ...rest } = node;
    return translate({ ...rest, ...only }, path, definitions);
  }
  const inner = (child: SchemaNode, step = ''): SchemaNode =>
    translate(child, path + step, definitions);
  const translated = letNullIn(known(structural(node, path, inner)));
  if (isPruned(translated.default, translated))
    refuse(path, 'its default has a field that it lacks; remove that');
  return translated;
}

/** Whether the server would drop part of the value. */
function isPruned(value: unknown, node: SchemaNode | boolean | undefined): boolean {
  if (typeof value !== 'object' || value === null || typeof node !== 'object') return false;
  if (Array.isArray(value)) return value.some((item) => isPruned(item, node.items));
  return Object.entries(value).some(([name, field]) => {
    const schema = node.properties?.[name] ?? node.additionalProperties;
    return schema ? isPruned(field, schema) : !node[KEEPS_UNKNOWN];
  });
}

type Inner = (child: SchemaNode, step?: string) => SchemaNode;

function structural(node: SchemaNode, path: string, inner: Inner): SchemaNode {
  if (node.uniqueItems)
    refuse(path, "uniqueItems is forbidden; use 'x-kubernetes-list-type': 'set'");
  if (isNull(node) || (node.not && !node.type)) refuse(path, 'no value fits it');
  if (node.allOf?.some(({ type }) => type ?? !node.type)) return intersection(node, path, inner);
  if (node.type === 'object') return object(node, path, inner);
  if (node.type === 'array') return { ...node, items: inner(node.items ?? {}, '[]') };
  if (node.type) return withGoPattern(node, path);

  const { anyOf, oneOf, enum: values, ...rest } = node;
  const branches =
    anyOf ?? oneOf ?? values?.map((value) => ({ type: typeof value, enum: [value] }));
  if (!branches)
    return node[INT_OR_STRING] ? node : { ...node, [KEEPS_UNKNOWN]: true, nullable: true };
  const union = unionOf(
    branches.filter((each) => !isNull(each)).map((each) => inner(each)),
    path,
  );
  return { ...union, ...rest, ...(branches.some(isNull) && { nullable: true }) };
}

function object(node: SchemaNode, path: string, inner: Inner): SchemaNode {
  if (node.patternProperties) refuse(path, 'its values depend on their keys; use z.record()');
  const fields = Object.entries(node.properties ?? {});
  const { additionalProperties: others, ...closed } = {
    ...node,
    ...(node.properties && {
      properties: Object.fromEntries(
        fields.map(([name, field]) => [name, inner(field, `.${name}`)]),
      ),
    }),
  };
  // The server drops unknown fields by itself, and kubectl refuses them.
  if (!others) return closed;
  if (others === true || Object.keys(others).length === 0)
    return { ...closed, [KEEPS_UNKNOWN]: true };
  if (fields.length > 0)
    refuse(path, 'it has both named fields and a catchall; use z.looseObject() or z.record()');
  return { ...node, properties: undefined, additionalProperties: inner(others, '.*') };
}

/** zod joins objects itself. What is left are checks on one type, such as two patterns. */
function intersection({ allOf = [], ...node }: SchemaNode, path: string, inner: Inner): SchemaNode {
  const parts = allOf.map((part) => inner({ format: node.format, ...part }));
  const type = node.type ?? parts[0]?.type;
  if (!type || ['object', 'array'].includes(type) || parts.some((part) => part.type !== type)) {
    refuse(path, 'its intersection has no one shape; write it as one schema');
  }
  return { ...node, type, allOf: parts.map((part) => checksOf(part, {})) };
}

/** The server reads patterns as Go does. */
function withGoPattern(node: SchemaNode, path: string): SchemaNode {
  if (node.pattern === undefined) return node;
  const { pattern, ...rest } = node;
  if (!NOT_IN_GO.test(pattern)) {
    return { ...node, pattern: pattern.replace(CODE_POINT, '\\x{$1$2}') };
  }
  // zod's duration is that of ISO 8601, and the server's is that of Go.
  if (node.format === 'duration') return { ...rest, format: undefined };
  // One of zod's own formats, which `validate` still checks in full.
  if (node.format) return rest;
  return refuse(path, `Go cannot read its pattern ${pattern}; check that with .refine()`);
}

/** The server holds `null` to an `enum`, but not to one inside `anyOf`. */
function letNullIn(node: SchemaNode): SchemaNode {
  if (!node.nullable || !node.enum) return node;
  const { enum: values, ...rest } = node;
  return { ...rest, anyOf: [{ enum: values }] };
}

function isNull(node: SchemaNode): boolean {
  return node.enum?.every((value) => value === null) ?? false;
}

/** kubectl refuses a CRD with any other keyword, such as `readOnly`. */
function known(node: SchemaNode): SchemaNode {
  return pick(
    node,
    (keyword) =>
      node[keyword] !== undefined && (KEYWORDS.has(keyword) || keyword.startsWith('x-kubernetes-')),
  );
}
