import { Client, loadConnection } from '@keelson/kube';
import { Servers } from '@keelson/servers';
import * as fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import * as z from 'zod';
import { customResource } from './index.ts';
import { randomSchema } from './random-schema.fixture.ts';

let servers, plane, client;
let count = 0;

beforeAll(async () => {
  servers = await Servers.open();
  plane = await servers.controlPlane('schema', { audit: false });
  client = new Client(loadConnection({ path: plane.kubeconfig }));
});
afterAll(() => servers?.stop());

function kindOf(fields, options) {
  const [kind, schema] = [`Kind${++count}`, z.object({ spec: z.object(fields).partial() })];
  const plural = `${kind.toLowerCase()}s`;
  return customResource({ group: 'example.com', version: 'v1', kind, plural, schema, ...options });
}

/** Gives a function that stores a spec, and says what the server made of it. */
async function install(kind) {
  // As kubectl asks, which refuses a keyword that a CRD does not have.
  const strictly = 'customresourcedefinitions?dryRun=All&fieldValidation=Strict';
  await plane.api.post(`/apis/apiextensions.k8s.io/v1/${strictly}`, kind.definition());
  await plane.installCrds([kind.definition()]);
  return async (spec) => {
    const metadata = {
      name: `object-${++count}`,
      ...(kind.namespaced && { namespace: 'default' }),
    };
    const object = { apiVersion: kind.apiVersion, kind: kind.kind, metadata, spec };
    return client.create(kind, object);
  };
}

const named = z.string().min(1).meta({ id: 'named' });
const git = z.object({ type: z.literal('git'), url: z.string(), depth: z.int().min(1).optional() });
const image = z.object({ type: z.literal('image'), tag: z.string() });
const ordered = z
  .object({ min: z.int(), max: z.int() })
  .meta({ 'x-kubernetes-validations': [{ rule: 'self.min <= self.max' }] });

/** The schema, values that the server must keep as they are, and values that it must refuse. */
const shapes = {
  intOrString: [z.union([z.int().min(0), z.string().regex(/%$/)]), [1, '5%'], [-1, '5', true]],
  literals: [z.union([z.literal('a'), z.literal('b')]), ['a', 'b'], ['c']],
  discriminated: [
    z.discriminatedUnion('type', [git, image]),
    [
      { type: 'git', url: 'u' },
      { type: 'image', tag: 't' },
    ],
    [{ type: 'git', tag: 't' }, { type: 'svn' }, { type: 'git', url: 'u', depth: 0 }, {}],
  ],
  unknown: [z.unknown(), [1, null, { a: [{ b: 1 }] }], []],
  json: [z.json().meta({ 'x-kubernetes-preserve-unknown-fields': true }), [{ a: [1] }], []],
  recordOfUnknown: [z.record(z.string(), z.unknown()), [{ a: { b: 1 }, c: 2 }], ['a']],
  loose: [z.looseObject({ a: z.int() }), [{ a: 1, b: { c: 2 } }], [{ a: 'x' }]],
  strict: [z.strictObject({ a: z.int() }), [{ a: 1 }], [{}]],
  tuple: [z.tuple([z.number(), z.number()]), [[1, 2.5]], [[1], [1, 2, 3], ['a', 'b']]],
  readonly: [z.array(z.string()).readonly(), [['a']], [[1]]],
  nullableEnum: [z.enum(['a']).nullable(), ['a', null], ['b']],
  intersection: [
    z.object({ a: z.int() }).and(z.object({ b: z.int() })),
    [{ a: 1, b: 2 }],
    [{ a: 1 }],
  ],
  patterns: [z.string().regex(/^a/i).endsWith('z'), ['Az', 'az'], ['bz', 'ab']],
  codePoints: [z.string().regex(/^[\u00e0-\u00ff]\u{1f600}$/u), ['é😀'], ['e😀']],
  reused: [z.object({ a: named, b: named.nullable() }), [{ a: 'x', b: null }], [{ a: '', b: 'x' }]],
  cel: [ordered, [{ min: 1, max: 2 }], [{ min: 2, max: 1 }]],
  url: [z.url(), ['https://example.com/a'], []],
  uuid: [z.uuid(), ['123e4567-e89b-42d3-a456-426614174000'], ['a']],
  hostname: [z.hostname(), ['a.example.com'], ['a b']],
  datetime: [z.iso.datetime(), ['2026-01-02T03:04:05Z'], ['today']],
  duration: [z.iso.duration(), ['PT5M', 'P1Y'], []],
  base64: [z.base64(), ['YQ=='], ['a']],
  emoji: [z.emoji(), ['😀'], []],
  cidr: [z.cidrv4(), ['10.0.0.0/8'], ['10.0.0.0']],
};

describe('the API server', () => {
  let store;
  beforeAll(async () => {
    const fields = Object.entries(shapes).map(([name, [schema]]) => [name, schema]);
    store = await install(kindOf(Object.fromEntries(fields)));
  });

  it.each(Object.entries(shapes))('keeps and checks %s', async (name, [, valid, invalid]) => {
    for (const value of valid)
      expect((await store({ [name]: value })).spec).toEqual({ [name]: value });
    for (const value of invalid) {
      await expect(store({ [name]: value })).rejects.toMatchObject({ reason: 'Invalid' });
    }
  });

  it('holds a cluster-scoped kind, and fills in its defaults', async () => {
    const kind = kindOf(
      {
        size: z.object({
          n: z.int().default(3),
          unit: z
            .string()
            .transform((text) => text.trim())
            .default('Gi'),
        }),
      },
      { scope: 'Cluster' },
    );
    const { metadata } = await (await install(kind))({ size: {} });
    const stored = await client.get(kind, { name: metadata.name });
    expect([stored.metadata.namespace, stored.spec]).toEqual([
      undefined,
      { size: { n: 3, unit: 'Gi' } },
    ]);
  });

  it.each([1, 2])(
    'takes each random schema that is not refused, and its values (seed %i)',
    async (seed) => {
      const accepted = fc.sample(randomSchema, { seed, numRuns: 200 }).filter(({ schema }) => {
        try {
          return kindOf({ x: schema }).definition();
        } catch (error) {
          expect(error.message).toMatch(/^spec\.x\S* cannot be part of a CRD: /);
          return false;
        }
      });
      expect(accepted.length).toBeGreaterThan(100);
      const each = (part) => Object.fromEntries(accepted.map((it, at) => [`f${at}`, it[part]]));
      const kind = kindOf(each('schema'));
      const store = await install(kind);
      for (const values of fc.sample(fc.record(each('values')), { seed, numRuns: 10 })) {
        const spec = JSON.parse(JSON.stringify(values));
        const stored = await store(spec);
        expect(stored.spec).toMatchObject(spec);
        expect(kind.validate(stored)).toBeUndefined();
      }
    },
  );
});
