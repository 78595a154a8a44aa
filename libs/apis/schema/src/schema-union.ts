import { jsonEqual } from '@keelson/kube';
import {
  CHECKS,
  INT_OR_STRING,
  KEEPS_UNKNOWN,
  pick,
  refuse,
  type SchemaNode,
} from './schema-node.ts';

/**
 * A CRD gives each field one shape. So a union becomes the shape that holds all its branches, and
 * an `anyOf` of what each branch checks. The branches are structural already.
 */
export function unionOf(branches: readonly SchemaNode[], path: string): SchemaNode {
  const [first] = branches;
  if (!first) return refuse(path, 'no value fits it');
  if (branches.every((branch) => jsonEqual(branch, first))) return first;

  const shape = {
    ...shapeOf(branches, path),
    ...commonTo(branches, path),
    ...(branches.some(({ nullable }) => nullable) && { nullable: true }),
  };
  const checks = branches.map((branch) => checksOf(branch, shape));
  if (checks.every((check) => Object.keys(check).join() === 'enum')) {
    return { ...shape, enum: [...new Set(checks.flatMap((check) => check.enum))] };
  }
  // A check on numbers passes every string, and the other way round, so `anyOf` would pass all.
  if (isOneOfEachType(branches)) return Object.assign(shape, ...checks) as SchemaNode;
  return checks.some(isEmpty) ? shape : { ...shape, anyOf: checks };
}

function isOneOfEachType(branches: readonly SchemaNode[]): boolean {
  const types = branches.map((each) => ((each.enum ?? each.anyOf) ? '' : each.type));
  return types.sort().join() === 'integer,string';
}

function shapeOf(branches: readonly SchemaNode[], path: string): SchemaNode {
  if (branches.some((each) => !each.type && !each[INT_OR_STRING])) return { [KEEPS_UNKNOWN]: true };
  const types = [...new Set(branches.flatMap(typesOf))].sort();
  switch (types.join()) {
    case 'object':
      return objectOf(branches, path);
    case 'array':
      return {
        type: 'array',
        items: unionOf(
          branches.flatMap(({ items }) => (items ? [items] : [])),
          `${path}[]`,
        ),
      };
    case 'integer,string':
      return { [INT_OR_STRING]: true };
    case 'integer,number':
      return { type: 'number' };
    default:
      if (types.length === 1) return { type: types[0] };
      return refuse(
        path,
        `it may be ${types.join(' or ')}, and only z.int() and z.string() can share a field; use a field for each, or z.unknown()`,
      );
  }
}

function typesOf({ type, enum: values }: SchemaNode): string[] {
  if (!type) return ['integer', 'string'];
  return [type === 'number' && values?.every(Number.isInteger) ? 'integer' : type];
}

function objectOf(branches: readonly SchemaNode[], path: string): SchemaNode {
  const values = branches.flatMap(({ additionalProperties: value }) =>
    typeof value === 'object' ? [value] : [],
  );
  if (values.length === branches.length) {
    return { type: 'object', additionalProperties: unionOf(values, `${path}.*`) };
  }
  if (values.length > 0) refuse(path, 'it may be a record or an object; use a field for each');

  const names = new Set(branches.flatMap(({ properties }) => Object.keys(properties ?? {})));
  const fields = [...names].map((name): [string, SchemaNode] => {
    const forms = branches.flatMap(({ properties }) =>
      Object.entries(properties ?? {}).flatMap(([key, form]) => (key === name ? [form] : [])),
    );
    const field = unionOf(forms, `${path}.${name}`);
    if ('default' in field && forms.length < branches.length)
      refuseBranchOnly(`${path}.${name}`, 'default');
    return [name, field];
  });
  const required = [...names].filter((name) =>
    branches.every((each) => each.required?.includes(name)),
  );
  return {
    type: 'object',
    properties: Object.fromEntries(fields),
    ...(required.length > 0 && { required }),
    ...(branches.some((each) => each[KEEPS_UNKNOWN]) && { [KEEPS_UNKNOWN]: true }),
  };
}

/** Defaults, CEL rules and list types may not stand inside `anyOf`, so all branches must agree. */
function commonTo([first = {}, ...others]: readonly SchemaNode[], path: string): SchemaNode {
  const isShared = (keyword: string): boolean =>
    keyword === 'default' ||
    (keyword.startsWith('x-kubernetes-') && keyword !== KEEPS_UNKNOWN && keyword !== INT_OR_STRING);
  for (const other of others) {
    for (const keyword of Object.keys({ ...first, ...other }).filter(isShared)) {
      if (!jsonEqual(first[keyword], other[keyword])) refuseBranchOnly(path, keyword);
    }
  }
  return pick(first, (keyword) => isShared(keyword) || keyword === 'description');
}

function refuseBranchOnly(path: string, keyword: string): never {
  return refuse(
    path,
    `its ${keyword} holds in only some branches of a union; give it to all, or to none`,
  );
}

/** What a node checks, as far as `anyOf` and `allOf` may say it: only of fields that `shape` has. */
export function checksOf(node: SchemaNode, shape: SchemaNode): SchemaNode {
  const fields = Object.entries(node.properties ?? {})
    // Kubernetes refuses this name here, at any depth.
    .filter(([name]) => name !== 'metadata' && Object.hasOwn(shape.properties ?? {}, name))
    .map(([name, field]) => [name, checksOf(field, shape.properties?.[name] ?? {})] as const)
    .filter(([, checks]) => !isEmpty(checks));
  const items = node.items && shape.items && checksOf(node.items, shape.items);
  const [anyOf, allOf] = [node.anyOf, node.allOf].map((list) =>
    list?.map((each) => checksOf(each, shape)),
  );
  return {
    ...pick(node, (keyword) => CHECKS.includes(keyword)),
    ...(fields.length > 0 && { properties: Object.fromEntries(fields) }),
    ...(items && !isEmpty(items) && { items }),
    ...(anyOf && !anyOf.some(isEmpty) && { anyOf }),
    ...(allOf && { allOf }),
  };
}

function isEmpty(node: SchemaNode): boolean {
  return Object.keys(node).length === 0;
}
