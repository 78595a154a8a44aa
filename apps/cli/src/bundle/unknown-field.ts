import type { CustomResource } from '@keelson/api-schema';

interface Schema {
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly additionalProperties?: Schema;
  readonly items?: Schema;
}

/** Names the first field that the kind's CRD lacks. The API server would refuse it, or drop it. */
export function unknownField(kind: CustomResource, object: object): string | undefined {
  const [version] = kind.definition().spec.versions as { schema: { openAPIV3Schema: Schema } }[];
  // A status that was saved from a newer operator is not sent.
  const [fault] = faultsIn(
    { ...object, status: undefined },
    version?.schema.openAPIV3Schema ?? {},
    '',
  );
  return fault;
}

function* faultsIn(value: unknown, schema: Schema, path: string): Generator<string> {
  if (typeof value !== 'object' || value === null) return;
  const { properties, additionalProperties, items } = schema;
  for (const [key, field] of Object.entries(value)) {
    const at = Array.isArray(value) ? `${path}[${key}]` : `${path}${path && '.'}${key}`;
    const declared = properties && Object.hasOwn(properties, key) ? properties[key] : undefined;
    const inner = Array.isArray(value) ? items : (declared ?? additionalProperties);
    if (inner) yield* faultsIn(field, inner, at);
    else if (properties && !Array.isArray(value)) {
      yield `${at} is not a field: use one of ${Object.keys(properties).sort().join(', ')}`;
    }
  }
}
