import * as fc from 'fast-check';
import * as z from 'zod';

const sample = (schema, ...values) => ({ schema, values: fc.constantFrom(...values) });

const scalar = fc.constantFrom(
  sample(z.string(), '', 'text'),
  sample(z.string().min(2).max(4).regex(/^a/), 'ab', 'abcd'),
  sample(z.string().regex(/^a/i).endsWith('z'), 'Az', 'abz'),
  sample(z.email(), 'a@example.com'),
  sample(z.int(), -1, 0, 7),
  sample(z.int().min(1).max(9), 1, 9),
  sample(z.number().positive(), 0.5, 2),
  sample(z.boolean(), true, false),
  sample(z.enum(['a', 'b']), 'a', 'b'),
  sample(z.literal('c'), 'c'),
  sample(z.literal([1, 2]), 1, 2),
  sample(z.literal([3, 'd', null]), 3, 'd', null),
  sample(z.unknown(), 1, 'a', [true], { a: { b: [1] } }),
);

const schemasOf = (fields) => Object.fromEntries(fields.map(([name, it]) => [name, it.schema]));
const valuesOf = (fields) =>
  fc.record(Object.fromEntries(fields.map(([name, it]) => [name, it.values])), {
    noNullPrototype: true,
  });
const oneOf = (samples) => fc.oneof(...samples.map(({ values }) => values));

/** A zod schema, and an arbitrary of values that it accepts. */
export const randomSchema = fc.letrec((tie) => {
  const inner = tie('any');
  const several = fc.array(inner, { minLength: 2, maxLength: 3 });
  const field = fc.oneof(
    inner,
    inner.map(({ schema, values }) => ({
      schema: schema.optional(),
      values: fc.option(values, { nil: undefined }),
    })),
    inner.map(({ schema, values }) => {
      const [preset] = fc.sample(values, { seed: 1, numRuns: 1 });
      if (preset === null) return { schema, values };
      return { schema: schema.default(preset), values: fc.option(values, { nil: undefined }) };
    }),
  );
  const fields = fc.uniqueArray(fc.tuple(fc.constantFrom('a', 'b', 'metadata'), field), {
    selector: ([name]) => name,
    maxLength: 3,
  });
  const object = fc
    .tuple(fc.constantFrom(z.object, z.strictObject, z.looseObject), fields)
    .map(([make, some]) => ({ schema: make(schemasOf(some)), values: valuesOf(some) }));
  const union = (some) => ({
    schema: z.union(some.map(({ schema }) => schema)),
    values: oneOf(some),
  });
  return {
    any: fc.oneof(
      { maxDepth: 3, depthSize: 'medium' },
      { arbitrary: scalar, weight: 4 },
      { arbitrary: object, weight: 2 },
      inner.map(({ schema, values }) => ({
        schema: z.array(schema),
        values: fc.array(values, { maxLength: 2 }),
      })),
      inner.map(({ schema, values }) => ({
        schema: z.record(z.string(), schema),
        values: valuesOf([['key', { values }]]),
      })),
      inner.map(({ schema, values }) => ({ schema: schema.nullable(), values: fc.option(values) })),
      inner.map(({ schema, values }) => ({ schema: schema.readonly(), values })),
      several.map((some) => ({
        schema: z.tuple(some.map(({ schema }) => schema)),
        values: fc.tuple(...some.map(({ values }) => values)),
      })),
      several.map(union),
      fc.array(fields, { minLength: 2, maxLength: 3 }).map((branches) => {
        const tagged = branches.map((some, at) => [
          ['type', sample(z.literal(`t${at}`), `t${at}`)],
          ...some,
        ]);
        return {
          schema: z.discriminatedUnion(
            'type',
            tagged.map((some) => z.object(schemasOf(some))),
          ),
          values: fc.oneof(...tagged.map(valuesOf)),
        };
      }),
    ),
  };
}).any;
