import { matchesSelector } from '@keelson/kube';
import { expect, it } from 'vitest';
import { selectorOf } from './selector.ts';

it.each([
  ['app=web', true],
  ['app=db', false],
  ['app!=db', true],
  ['app!=web', false],
  ['app,tier', false],
  ['app,tier!=front', true],
])('reads %s as kubectl does', (labelSelector, matches) => {
  expect(matchesSelector(selectorOf({ labelSelector }), { app: 'web' })).toBe(matches);
});
