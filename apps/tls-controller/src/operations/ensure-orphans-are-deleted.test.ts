import { createContext, runTask } from '@keelson/tasks';
import { describe, expect, it } from 'vitest';
import { planScope } from '../decisions/plan.ts';
import { graphOf } from '../graph/links.ts';
import { idOf } from '../graph/nodes.ts';
import { scopeAround } from '../graph/scope.ts';
import { Model } from '../model.fixture.ts';
import { gateway, http, https, issuer, policy } from '../objects.fixture.ts';
import { KUADRANT } from '../policy-groups.ts';
import { planKey, scopeKey } from '../state.ts';
import { ensureOrphansAreDeleted } from './ensure-orphans-are-deleted.ts';

const old = gateway('gw', [https('web')]);
const next = gateway('next', [https('web')]);

/** The step's work on `gw-web` after a change, while the watch of one kind has missed all of it. */
async function passAfter(change, laggingKind) {
  const model = new Model(issuer(), old, policy('p', 'gw')).issue();
  const missed = model.all(laggingKind);
  change(model);
  const seen = [...model.objects.values()].filter(({ kind }) => kind !== laggingKind);
  const facts = { ...model.facts, groups: [KUADRANT], graph: graphOf([...seen, ...missed]) };
  const watched = { graph: facts.graph, facts: () => facts };

  const calls = [];
  const live = {
    get: async ({ kind }, { name }) => model.get(kind, name),
    list: async ({ kind }) => (calls.push(`list ${kind}`), model.all(kind)),
  };
  const client = { delete: async (_, { name }) => void calls.push(`delete ${name}`) };
  const certificate = model.get('Certificate', 'gw-web');
  const node = watched.graph.get(idOf(certificate, certificate.metadata));
  const scope = scopeAround(watched.graph, node);
  const context = createContext();
  context.state.set(scopeKey, scope);
  context.state.set(planKey, planScope(facts, scope));
  const step = ensureOrphansAreDeleted({ cluster: { client, loader: { live } }, watched });
  return { outcome: (await runTask(step, context)).kind, calls };
}

describe('a Certificate that another policy has taken over', () => {
  it.each([
    ['TLSPolicy', 'its Gateway is deleted', (model) => model.remove(old)],
    ['Gateway', 'its policy moves away', (model) => model.put(policy('p', 'elsewhere'))],
  ])('is spared while the %s watch lags and %s', async (kind, _, letGo) => {
    const handOver = (model) => {
      model.put(next);
      model.put(policy('heir', 'next'));
      letGo(model);
    };
    expect(await passAfter(handOver, kind)).toEqual({
      outcome: 'requeue',
      calls: ['list Gateway', 'list ListenerSet', 'list TLSPolicy'],
    });
  });
});

describe('a true orphan', () => {
  it.each([
    ['its listener is removed', (model) => model.put(gateway('gw', [http('plain')]))],
    ['its Gateway is deleted', (model) => model.remove(old)],
    ['its policy is deleted', (model) => model.remove(policy('p', 'gw'))],
  ])('is deleted without any list when %s', async (_, change) => {
    expect(await passAfter(change)).toEqual({ outcome: 'continue', calls: ['delete gw-web'] });
  });

  it('is deleted when its policy moves away, once the lists show no heir', async () => {
    const { calls } = await passAfter((model) => model.put(policy('p', 'elsewhere')));
    expect(calls).toEqual(['list Gateway', 'list ListenerSet', 'list TLSPolicy', 'delete gw-web']);
  });
});
