import { expect, it } from 'vitest';
import { costsOfOneEdit } from './cost.fixture.ts';

it('visits as many nodes and makes the same writes for an edit among 20,000 Gateways as among 20', () => {
  expect(costsOfOneEdit(20_000)).toEqual(costsOfOneEdit(20));
});
