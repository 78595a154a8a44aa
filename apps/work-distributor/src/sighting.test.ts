import { createContext } from '@keelson/tasks';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { BundleMemory } from './memory.ts';
import { sightGates } from './sighting.ts';
import { bundleKey, passKey } from './state.ts';
import { gateTrigger } from './triggers.ts';

const gate = { kind: 'GitLab', namespace: 'gitlab', name: 'gitlab' };
const bundle = {
  metadata: { namespace: 'platform', name: 'shop' },
  spec: { readinessGates: [gate] },
};

/** A bundle with one gate, whose service gives these answers in turn. A function runs mid-call. */
function gated(...answers) {
  const memory = new BundleMemory();
  const listeners = [];
  const queued = [];
  const bus = {
    follow: (kind) => ({ onChange: (listener) => kind === gate.kind && listeners.push(listener) }),
    async call() {
      const answer = answers.shift();
      return { passed: typeof answer === 'function' ? answer() : answer };
    },
  };
  const lookup = (_, key) => (key === 'GitLab gitlab/gitlab' ? [bundle] : []);
  const hub = { cache: () => ({ lookup }) };
  gateTrigger({ bus, hub, memories: new Map([['platform/shop', memory]]) })((key) =>
    queued.push(key),
  );
  return {
    memory,
    queued,
    announce: (resource) => listeners.forEach((listener) => listener({ ...gate, ...resource })),
    async look(mayPass = true) {
      const context = createContext();
      context.state.set(bundleKey, bundle);
      context.state.set(passKey, { memory, wakeAtMs: Infinity });
      return (await sightGates({ bus }, { cluster: 'edge-1', mayPass }, context)).health;
    },
  };
}

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

it('asks again after five seconds, and not on every pass', async () => {
  const { look } = gated(false, true);
  expect([await look(), await look()]).toEqual(['Progressing', 'Progressing']);
  vi.advanceTimersByTime(5000);
  expect(await look()).toBe('Healthy');
});

it("asks again at once when that cluster's resource announces a change", async () => {
  const { look, announce, queued } = gated(false, true);
  await look();
  announce({ cluster: 'edge-1', name: 'another' });
  expect(queued).toEqual([]);
  announce({ cluster: 'edge-2' });
  expect(await look()).toBe('Progressing');
  announce({ cluster: 'edge-1' });
  expect([queued.at(-1), await look()]).toEqual(['platform/shop', 'Healthy']);
});

it('does not keep an answer that an announcement overtook', async () => {
  const shop = gated(() => Boolean(shop.announce({ cluster: 'edge-1' })), true);
  expect([await shop.look(), await shop.look()]).toEqual(['Progressing', 'Healthy']);
});

it('keeps a yes during the soak, but ends the soak only on a new one', async () => {
  const { look } = gated(true, false);
  expect([await look(false), await look(false)]).toEqual(['Healthy', 'Healthy']);
  expect(await look(true)).toBe('Progressing');
});

it('never counts a yes from before the works changed', async () => {
  const { look, memory } = gated(true, false);
  await look(false);
  memory.of('edge-1').step = { inputs: 'newer works' };
  expect(await look(false)).toBe('Progressing');
});
