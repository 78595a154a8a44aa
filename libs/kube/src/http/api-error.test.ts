import { expect, it } from 'vitest';
import { ApiError } from './api-error.ts';

it.each([
  ['secrets', 422, 'Invalid value: "s3cret"', false],
  ['secrets', 400, 'cannot unmarshal s3cret', false],
  ['secrets', 500, 'failed to create typed patch object: expected string, got s3cret', false],
  ['secrets', 403, 'admission webhook "a" denied the request: s3cret is weak', false],
  ['secrets', 403, 'User "a" cannot create resource "secrets"', true],
  ['configmaps', 422, 'Invalid value: "plain"', true],
])('a refusal of %s with %i "%s" is quoted: %s', (subject, code, message, expected) => {
  const details = { causes: [{ field: 'data[a]' }] };
  const error = new ApiError({ method: 'POST', subject }, code, { message, details });
  expect(error.message.includes(message)).toBe(expected);
  expect(error.message.includes('data[a]')).toBe(!expected);
});
