import { expect, it } from 'vitest';
import { costsOfOneEdit } from './cost.fixture.ts';

it('visits as many nodes and makes the same writes for an edit among 200 Gateways as among 20', () => {
  const few = costsOfOneEdit(20);
  expect(Object.fromEntries(few.map(({ edit, writes }) => [edit, writes]))).toEqual({
    hostname: ['update gw7-web'],
    policy: ['update gw7-web', 'update gw7-any'],
    route: ['update gw7-any'],
    listenerSet: ['create set-extra'],
    grant: ['delete gw7-any'],
  });
  for (const { visits } of few) expect(visits).toBeGreaterThan(0);
  expect(costsOfOneEdit(200)).toEqual(few);
});
