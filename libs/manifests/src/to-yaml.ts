import { compareText } from '@keelson/manifestwork';
import { DEFAULT_SCHEMA, dump, Type } from 'js-yaml';
import { IMPLICIT_SCALARS } from './scalars.ts';

// js-yaml quotes a string that any of its schema's types would claim. kubectl claims more than it does.
const schema = DEFAULT_SCHEMA.extend({
  implicit: [
    new Type('!kubectl', {
      kind: 'scalar',
      resolve: (text) => IMPLICIT_SCALARS.some((type) => type.resolve(text)),
    }),
  ],
});

const LEADING_KEYS = ['apiVersion', 'kind', 'metadata', 'name', 'namespace'];

function positionOf(key: string): number {
  return LEADING_KEYS.includes(key) ? LEADING_KEYS.indexOf(key) : LEADING_KEYS.length;
}

/** The same text for equal values, which the reader and kubectl both read back unchanged. */
export function toYaml(value: unknown): string {
  return dump(value, {
    schema,
    noRefs: true,
    lineWidth: -1,
    sortKeys: (a: string, b: string) => positionOf(a) - positionOf(b) || compareText(a, b),
  });
}
