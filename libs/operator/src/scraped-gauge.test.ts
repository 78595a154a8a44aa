import { Registry } from 'prom-client';
import { expect, it } from 'vitest';
import { objectGauges } from './scraped-gauge.ts';

it("an object's series carry its name, and go when it goes", async () => {
  const registry = new Registry();
  const greetings = ['a', 'b'].map((name) => ({ metadata: { namespace: 'team', name } }));
  const gauge = objectGauges(registry, 'greeting', { list: () => greetings });
  gauge('cards', 'Cards.', ['colour'], () => [[{ colour: 'red' }, 2]]);
  const series = async () => (await registry.metrics()).match(/^cards.*/gm);

  expect(await series()).toHaveLength(2);
  greetings.pop();
  expect(await series()).toEqual(['cards{greeting_namespace="team",greeting="a",colour="red"} 2']);
});
