import { createContext } from '@keelson/tasks';
import { expect, it } from 'vitest';
import { markingOf } from './decisions/affected.ts';
import { idOf } from './graph/nodes.ts';
import { Marker } from './marker.ts';
import { Model } from './model.fixture.ts';
import { gateway, https, issuer, policy, route } from './objects.fixture.ts';

const web = gateway('gw', [https('web')]);
const its = route('r', ['gw']);
const protectedModel = () => new Model(issuer(), web, its, policy('p', 'gw'));

/** Twenty rounds in which a rival writes a status and the marker answers. */
async function fight(model, object, statusOf) {
  const tally = { writes: 0, events: 0 };
  const marker = new Marker(
    { writeStatus: () => tally.writes++ },
    { warning: () => tally.events++ },
  );
  for (let round = 0; round < 20; round++) {
    model.put(statusOf(round));
    const node = model.facts.graph.get(idOf(object, object.metadata));
    await marker.write(markingOf(model.facts, node), createContext());
  }
  return tally;
}

it.each([web, its])('gives way after five writes to a $kind, and says so once', async (object) => {
  const tally = await fight(protectedModel(), object, () => ({ ...object, status: {} }));
  expect(tally).toEqual({ writes: 5, events: 1 });
});

it('gives way to a writer that keeps adding a mark, too', async () => {
  const { status } = protectedModel().get('Gateway', 'gw');
  expect(await fight(new Model(), web, () => ({ ...web, status }))).toEqual({
    writes: 5,
    events: 1,
  });
});

it('goes on marking a Gateway whose status is replaced only when it is edited', async () => {
  const edited = (round) => ({ ...gateway('gw', [https(`l${round}`)]), status: {} });
  expect(await fight(protectedModel(), web, edited)).toEqual({ writes: 20, events: 0 });
});

it("does not start again after a restart, since the policy's status remembers", async () => {
  const model = protectedModel();
  const message =
    'Another writer keeps undoing the TLSPolicyAffected condition of Gateway gw of class example, so it is no longer set. Certificates are not affected';
  model.put({ ...policy('p', 'gw'), status: { conditions: [{ type: 'MarkContested', message }] } });
  expect(await fight(model, web, () => ({ ...web, status: {} }))).toEqual({ writes: 0, events: 0 });
});
