import { load } from 'js-yaml';
import { expect, it } from 'vitest';
import { valuesSchema } from './values-schema.ts';
import { settingsOf, withSharedValues } from './values.ts';

const text = `
group:
  # How many.
  # @schema {"minimum": 1}
  count: 2

# Free
# form.
limits:
  cpu: 1
`;

it.each([
  ['as written', text],
  ['with Windows line ends', text.replaceAll('\n', '\r\n')],
  ['with a byte order mark', `\uFEFF${text.trimStart()}`],
])('reads groups, descriptions and refinements %s', (_, saved) => {
  expect(settingsOf(saved)).toEqual([
    { path: ['group', 'count'], description: 'How many.', default: 2, refinement: { minimum: 1 } },
    { path: ['limits'], description: 'Free form.', default: { cpu: 1 }, refinement: {} },
  ]);
});

it('closes groups, and leaves a setting that is a mapping open', () => {
  const { properties } = valuesSchema(settingsOf(text));
  expect(properties.group).toMatchObject({
    additionalProperties: false,
    properties: { count: { type: 'integer', minimum: 1 } },
  });
  expect(properties.limits).toEqual({ description: 'Free form.', type: 'object' });
});

it.each([
  ['a:\n  # Said.\n  b: 1\n  c: 2', 'a.c has no comment'],
  ['# Said.\n# @schema {minimum: 1}\na: 1', '@schema line of a is not JSON'],
  ['# Said.\na:', 'a defaults to null'],
])('refuses %j by name', (bad, message) => {
  expect(() => valuesSchema(settingsOf(bad))).toThrow(message);
});

it("adds the shared values once, and lets a chart's own block replace one", () => {
  const merged = withSharedValues('# Own.\nlimits: {}\n', text);
  expect(load(merged)).toEqual({ limits: {}, group: { count: 2 } });
  expect(withSharedValues(merged, text)).toBe(merged);
});
