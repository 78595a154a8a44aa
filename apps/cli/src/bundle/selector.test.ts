import { formatSelector } from '@keelson/kube';
import { expect, it } from 'vitest';
import { parseSelector } from './selector.ts';

it.each([
  ['env=prod', 'env=prod'],
  [' example.com/env == prod , tier = ', 'example.com/env=prod,tier='],
  ['tier!=db,gpu,!legacy', 'tier!=db,gpu,!legacy'],
  ['region in (eu, us),ring notin(a,b),env=prod', 'env=prod,region in (eu,us),ring notin (a,b)'],
])('reads %j', (text, formatted) => {
  expect(formatSelector(parseSelector(text))).toBe(formatted);
});

it.each(['', 'env=prod,', 'env: prod', 'env=a=b', 'env=a,env=b', 'env in (a', 'env=prod tier=db'])(
  'refuses %j, which must not select every cluster',
  (text) => {
    expect(() => parseSelector(text)).toThrow();
  },
);
