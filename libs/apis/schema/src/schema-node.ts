/** The part of OpenAPI 3.0 that zod writes and a CRD holds. */
export interface SchemaNode {
  type?: string;
  properties?: Record<string, SchemaNode>;
  additionalProperties?: SchemaNode | boolean;
  required?: string[];
  items?: SchemaNode;
  enum?: unknown[];
  pattern?: string;
  nullable?: boolean;
  anyOf?: SchemaNode[];
  oneOf?: SchemaNode[];
  allOf?: SchemaNode[];
  $ref?: string;
  [keyword: string]: unknown;
}

export const KEEPS_UNKNOWN = 'x-kubernetes-preserve-unknown-fields';
export const INT_OR_STRING = 'x-kubernetes-int-or-string';

/** Keywords that only judge a value, and say nothing of its shape. */
export const CHECKS = [
  ...['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'],
  ...['minLength', 'maxLength', 'pattern', 'minItems', 'maxItems'],
  ...['minProperties', 'maxProperties', 'required', 'enum'],
];

export function pick(node: SchemaNode, wanted: (keyword: string) => boolean): SchemaNode {
  return Object.fromEntries(Object.entries(node).filter(([keyword]) => wanted(keyword)));
}

export function refuse(path: string, problem: string): never {
  throw new Error(`${path.replace(/^\./, '') || 'The schema'} cannot be part of a CRD: ${problem}`);
}
