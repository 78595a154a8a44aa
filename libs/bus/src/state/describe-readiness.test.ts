import { setReadiness } from '@keelson/operator';
import { expect, it } from 'vitest';
import { describeReadiness } from './describe-readiness.ts';

it.each([
  ['Ready', { generation: 1 }, 'Ready Why'],
  ['Reconciling', { generation: 1 }, 'Progressing Why'],
  ['Stalled', { generation: 1 }, 'Failing Why'],
  ['Ready', { generation: 2 }, 'Progressing Reconciling'],
  ['Ready', { generation: 2, deletionTimestamp: 'now' }, 'Progressing Deleting'],
  ['Stalled', { generation: 1, deletionTimestamp: 'now' }, 'Failing Why'],
])('an object that was %s at generation 1, with %j, is %s', (state, metadata, expected) => {
  const conditions = setReadiness([], { state, reason: 'Why', message: '', observedGeneration: 1 });
  const { health, reason } = describeReadiness({ metadata, status: { conditions } });
  expect(`${health} ${reason}`).toBe(expected);
});

it('an object with no Ready condition is not announced', () => {
  expect(describeReadiness({ metadata: {}, status: { conditions: [] } })).toBeUndefined();
});
