import { expect, it } from 'vitest';
import { Model } from './model.fixture.ts';
import { gateway, https, issuer, keelsons, policy } from './objects.fixture.ts';
import { policiesByName } from './policies-by-name.ts';

it('lets the less healthy of two policies with one name stand for both, in either order', () => {
  const model = new Model(
    issuer(),
    gateway('gw', [https('web')]),
    policy('p', 'gw'),
    keelsons(policy('p', 'none')),
  );
  const [enforced, rejected] = model.issue().all('TLSPolicy');
  const caches = [enforced, rejected].map((each) => ({ get: () => each, list: () => [each] }));
  for (const policies of [caches, caches.toReversed()]) {
    expect(policiesByName({ policies }).list()).toEqual([rejected]);
  }
});
