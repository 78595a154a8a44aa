import { generate } from 'json-merge-patch';
import { jsonEqual } from './json.ts';

/** The RFC 7386 patch from one object to another, or `undefined` when they are the same. */
export function mergePatch(from: object, to: object): Record<string, unknown> | undefined {
  if (jsonEqual(from, to)) return undefined;
  // The library would take a user's key, such as `valueOf` or `__proto__`, for JavaScript's own.
  const escape = (key: string): string => `.${key}`;
  const patch: unknown = generate(renamed(from, escape), renamed(to, escape));
  return renamed(patch, (key) => key.slice(1)) as Record<string, unknown> | undefined;
}

function renamed(value: unknown, rename: (key: string) => string): unknown {
  if (Array.isArray(value)) return value.map((item) => renamed(item, rename));
  if (typeof value !== 'object' || value === null) return value;
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return Object.fromEntries(fields.map(([key, field]) => [rename(key), renamed(field, rename)]));
}
