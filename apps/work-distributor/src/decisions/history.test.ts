import { expect, it } from 'vitest';
import { currentRevision, noteOnRevision, withRevision } from './history.ts';
import { at } from './rows.fixture.ts';

it('remembers the last good revision through any number of bad ones', () => {
  let status = noteOnRevision(withRevision({ lastGoodRevision: 'good' }, 'good', at(0)), {
    succeededAt: 'then',
  });
  for (let count = 1; count <= 30; count += 1) status = withRevision(status, `bad${count}`, at(1));
  expect(status.revisions).toHaveLength(10);
  expect(status.revisions.slice(0, 2).map(({ revision }) => revision)).toEqual(['bad30', 'bad29']);

  expect(withRevision(status, 'bad29', at(2)).goingBack).toBeUndefined();

  status = withRevision(status, 'good', at(2));
  expect(status.goingBack).toBe(true);
  expect(status.revisions).toHaveLength(10);
  expect(currentRevision(status)).toEqual({
    revision: 'good',
    succeededAt: 'then',
    startedAt: '2026-01-01T00:00:02Z',
  });
});

it('changes nothing while the revision stays', () => {
  const status = withRevision({}, 'one', at(0));
  expect(withRevision(status, 'one', at(9))).toBe(status);
});
