import { expect, it } from 'vitest';
import * as z from 'zod';
import { conditionsSchema, customResource } from './index.ts';

const kindOf = (schema) =>
  customResource({ group: 'example.com', version: 'v1', kind: 'A', plural: 'as', schema });
const tree = z.object({
  get child() {
    return tree.optional();
  },
});
const ruled = (schema) => schema.meta({ 'x-kubernetes-validations': [{ rule: 'true' }] });

it.each([
  [z.date(), 'spec.x', 'JSON has no form for z.date()'],
  [z.array(z.object({ n: z.bigint() })), 'spec.x[].n', 'z.bigint()'],
  [z.record(z.string(), z.set(z.string())), 'spec.x.*', 'z.set()'],
  [z.union([z.string(), z.boolean()]), 'spec.x', 'it may be boolean or string'],
  [z.tuple([z.string(), z.number()]), 'spec.x[]', 'it may be number or string'],
  [
    z.union([z.object({ a: z.int() }), z.object({ a: z.boolean() })]),
    'spec.x.a',
    'boolean or integer',
  ],
  [z.union([z.object({}), z.record(z.string(), z.int())]), 'spec.x', 'a record or an object'],
  [
    z.union([z.object({ a: z.int().default(1) }), z.object({})]),
    'spec.x.a',
    'its default holds in only some',
  ],
  [
    z.union([ruled(z.object({})), z.object({})]),
    'spec.x',
    'x-kubernetes-validations holds in only',
  ],
  [z.object({ a: z.int() }).catchall(z.string()), 'spec.x', 'a catchall'],
  [z.string().regex(/^(?!a)/), 'spec.x', 'Go cannot read its pattern'],
  [z.string().regex(/a{2000}/), 'spec.x', 'Go cannot read its pattern'],
  [z.string().min(2).default(''), 'spec.x', 'its default breaks its own rules'],
  [z.array(z.int()).meta({ uniqueItems: true }), 'spec.x', 'x-kubernetes-list-type'],
  [
    z.array(z.object({ a: z.int() })).default([{ a: 1, b: 2 }]),
    'spec.x',
    'has a field that it lacks',
  ],
  [z.string().default(() => crypto.randomUUID()), 'spec.x', 'its default changes'],
  [z.string().regex(/\cA/), 'spec.x', 'Go cannot read its pattern'],
  [z.never(), 'spec.x', 'no value fits it'],
  [z.null(), 'spec.x', 'no value fits it'],
  [tree, 'spec.x.child', 'it holds itself'],
])('what a CRD cannot hold is refused by its path (%#)', (x, path, problem) => {
  const { definition } = kindOf(z.object({ spec: z.object({ x }) }));
  expect(definition).toThrow(`${path} cannot be part of a CRD: `);
  expect(definition).toThrow(problem);
});

it('a strict schema takes the fields that every object has, and no others', () => {
  const { validate } = kindOf(z.strictObject({ spec: z.object({}) }));
  const object = { apiVersion: 'example.com/v1', kind: 'A', metadata: { name: 'a' }, spec: {} };
  expect(validate(object)).toBeUndefined();
  expect(validate({ ...object, other: 1 })).toBe('Unrecognized key: "other"');
});

it.each([
  [{}, false],
  [{ status: z.object({ phase: z.string() }).optional() }, false],
  [{ status: z.object({ conditions: conditionsSchema }) }, true],
  [{ status: z.object({ conditions: conditionsSchema.optional() }).default({}).optional() }, true],
])('a kind knows whether its status has conditions (%#)', (shape, expected) => {
  expect(kindOf(z.object(shape)).hasConditions).toBe(expected);
});
