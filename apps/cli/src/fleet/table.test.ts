import { expect, it } from 'vitest';
import { table } from './table.ts';

it('a table is cut to the width of the screen', () => {
  const row = {
    cluster: 'hub',
    kind: 'GitLab',
    namespace: 'a',
    name: 'b',
    health: 'Failing',
    reason: 'Down',
    message: 'x'.repeat(100),
  };
  expect(table([row], 40)).toEqual([
    'STATUS   CLUSTER  KIND    NAME  MESSAGE',
    'Failing  hub      GitLab  a/b   Down: x…',
  ]);
});
