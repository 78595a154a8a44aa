import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  abridge,
  formatSelector,
  isNamespaceName,
  matchesSelector,
  microTimestamp,
  setCondition,
  shortHash,
  truncate,
} from '../index.ts';
import { copyJson } from './json.ts';
import { mergePatch } from './merge-patch.ts';
import { resourcePath } from '../http/resource-path.ts';

describe('a merge patch', () => {
  it.each([
    [{ a: 1, b: [{ x: 1, y: 2 }] }, { b: [{ y: 2, x: 1, z: undefined }], a: 1 }, undefined],
    [{ a: { b: 1, c: 2 } }, { a: { b: 1 } }, { a: { c: null } }],
    [{ a: [1, 2] }, { a: [1] }, { a: [1] }],
    [{ a: 1 }, { a: undefined, b: {} }, { a: null, b: {} }],
    [{ constructor: 'x' }, {}, { constructor: null }],
    [{ a: [{ valueOf: 'x' }] }, { a: [{ valueOf: 'y' }] }, { a: [{ valueOf: 'y' }] }],
    [{}, { ['__proto__']: 'x' }, { ['__proto__']: 'x' }],
  ])('from %j to %j is %j', (from, to, expected) => {
    expect(mergePatch(from, to)).toEqual(expected);
  });

  it('turns any object into any other', () => {
    const { object } = fc.letrec((tie) => ({
      object: fc.dictionary(fc.constantFrom('a', 'b', 'c'), tie('value'), {
        noNullPrototype: true,
      }),
      value: fc.oneof({ maxDepth: 3 }, fc.nat(2), fc.array(fc.nat(1)), tie('object')),
    }));
    const isObject = (value) => value?.constructor === Object;
    const applied = (target, patch) => {
      if (!isObject(patch)) return patch;
      const result = isObject(target) ? { ...target } : {};
      for (const [key, value] of Object.entries(patch)) {
        if (value === null) delete result[key];
        else result[key] = applied(result[key], value);
      }
      return result;
    };
    const property = fc.property(object, object, (from, to) => {
      expect(applied(from, mergePatch(from, to) ?? {})).toEqual(to);
    });
    fc.assert(property, { seed: 2, numRuns: 500 });
  });
});

describe('a selector', () => {
  const test = (operator, values) => ({ matchExpressions: [{ key: 'env', operator, values }] });

  it.each([
    [{}, '', true, true],
    [{ matchLabels: { env: 'prod' } }, 'env=prod', true, false],
    [test('In', ['dev', 'prod']), 'env in (dev,prod)', true, false],
    [test('NotIn', ['prod']), 'env!=prod', false, true],
    [test('Exists'), 'env', true, false],
    [test('DoesNotExist'), '!env', false, true],
    [
      { matchExpressions: [{ key: 'constructor', operator: 'Exists' }] },
      'constructor',
      false,
      false,
    ],
  ])('%j is written %j', (selector, text, matchesProd, matchesUnlabelled) => {
    expect(formatSelector(selector)).toBe(text);
    expect(matchesSelector(selector, { env: 'prod' })).toBe(matchesProd);
    expect(matchesSelector(selector)).toBe(matchesUnlabelled);
  });

  it.each([{ env: 'a,other=b' }, { 'a=b,c': 'd' }, { env: 'a\n' }])('refuses %j', (matchLabels) => {
    expect(() => formatSelector({ matchLabels })).toThrow('cannot be part of a label');
  });
});

it.each([
  ['a', true],
  ['0-team', true],
  ['a'.repeat(63), true],
  ['a'.repeat(64), false],
  ['', false],
  ['Team', false],
  ['a.b', false],
  ['team-', false],
  ['team\n', false],
])('whether %j can name a namespace is %s', (text, expected) => {
  expect(isNamespaceName(text)).toBe(expected);
});

describe('a resource path', () => {
  const pods = { apiVersion: 'v1', kind: 'Pod', plural: 'pods', namespaced: true };

  it('keeps a name inside its segment', () => {
    expect(
      resourcePath(pods, { namespace: 'a', name: 'b?watch=1' }, { labelSelector: 'x&y' }),
    ).toBe('/api/v1/namespaces/a/pods/b%3Fwatch%3D1?labelSelector=x%26y');
  });

  it.each(['', '..', 'a/status', 'a%2Fb'])('refuses the name %j', (name) => {
    expect(() => resourcePath(pods, { namespace: 'a', name })).toThrow('cannot name an object');
  });
});

it("a condition's time moves only when its status flips", () => {
  const ready = (status, reason) => ({ type: 'Ready', status, reason, message: reason });
  const first = setCondition([], ready('False', 'A'), new Date(1000));
  const reworded = setCondition(first, ready('False', 'B'), new Date(2000));
  const flipped = setCondition(reworded, ready('True', 'C'), new Date(3000));
  expect([first, reworded, flipped]).toMatchObject([
    [{ reason: 'A', lastTransitionTime: '1970-01-01T00:00:01Z' }],
    [{ reason: 'B', lastTransitionTime: '1970-01-01T00:00:01Z' }],
    [{ reason: 'C', lastTransitionTime: '1970-01-01T00:00:03Z' }],
  ]);
});

it('text is cut by bytes, between characters', () => {
  expect([truncate('äöü', 6), truncate('äöüß', 6), truncate('😀😀', 7)]).toEqual([
    'äöü',
    'ä…',
    '😀…',
  ]);
});

it.each([
  [[], []],
  [
    ['a', 'b'],
    ['a', 'b'],
  ],
  [
    ['a', 'b', 'c'],
    ['a', 'b', 'and 1 more'],
  ],
])('%j, abridged to two, is %j', (items, expected) => {
  expect(abridge(items, 2)).toEqual(expected);
});

it('a short hash is the start of the SHA-256', () => {
  expect(shortHash('abc', 10)).toBe('ba7816bf8f');
});

it('a micro time has six fraction digits', () => {
  expect(microTimestamp(new Date(123))).toBe('1970-01-01T00:00:00.123000Z');
});

it('a copy of JSON shares no object with the original, whatever its keys', () => {
  const text = '{"list":[{"a":null}],"__proto__":{"b":1}}';
  const original = JSON.parse(text);
  const copy = copyJson(original);
  expect(JSON.stringify(copy)).toBe(text);
  copy.list[0].a = copy['__proto__'].b = 2;
  expect(JSON.stringify(original)).toBe(text);
});
