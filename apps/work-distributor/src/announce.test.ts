import { expect, it } from 'vitest';
import { describeBundle } from './announce.ts';
import { at, fleet } from './decisions/rows.fixture.ts';
import { settle } from './decisions/status.ts';

function describe(state, clusters, generation = 1) {
  const verdict = { state, reason: 'Why', message: 'password: hush' };
  const status = settle({ revision: 'abc', clusters }, verdict, { generation: 1, now: at(0) });
  return describeBundle({ metadata: { generation }, status });
}

it.each([
  ['Ready', 'ready', 1, 'Ready', '1 of 1 clusters ready'],
  ['Ready', 'ready', 2, 'Progressing', '1 of 1 clusters ready'],
  ['Reconciling', 'deferred soaking', 1, 'Progressing', '0 of 2 clusters ready; b: Soaking'],
  ['Stalled', 'progressing failed', 1, 'Failing', '0 of 2 clusters ready; b: Failed (JobFailed)'],
])('%s with "%s" at generation %i is %s', (state, sketch, generation, health, message) => {
  expect(describe(state, fleet(sketch), generation)).toMatchObject({ health, message });
});

it("passes on a gate's words, and never an agent's or a pipeline's", () => {
  const [row] = fleet('progressing');
  const said = (reason) =>
    JSON.stringify(describe('Reconciling', [{ ...row, reason, message: 'hush' }]));
  expect(said('ApplyFailed')).not.toContain('hush');
  expect(said('GateNotReady')).toContain('a: hush');
});

it('says nothing of a bundle that has no status yet', () => {
  expect(describeBundle({ metadata: {} })).toBeUndefined();
});
