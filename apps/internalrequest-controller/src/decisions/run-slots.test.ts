import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { RunSlots } from './run-slots.ts';

/** `a3` is in namespace a, and was the third request made, all within one second. */
const ticket = (name) => ({
  name,
  uid: name,
  namespace: name[0],
  resourceVersion: name.slice(1),
  creationTimestamp: '2026-03-01T10:00:00Z',
});
const granted = (slots) => slots.grant().map(({ name }) => name);

function lineOf(names, overall, perNamespace = 0) {
  const slots = new RunSlots({ overall, perNamespace });
  for (const name of names.split(' ')) slots.wait(ticket(name));
  return slots;
}

function oneByOne(slots, afterEach = () => undefined) {
  const order = [];
  for (let [next] = slots.grant(); next; [next] = slots.grant()) {
    order.push(next.name);
    afterEach(order.length);
    slots.release(next);
  }
  return order.join(' ');
}

it('serves the oldest first, in whatever order requests are seen', () => {
  expect(oneByOne(lineOf('a10 a9 a1 a1', 1))).toBe('a1 a9 a10');
  expect(oneByOne(lineOf('c3 a2 b1', 1))).toBe('b1 a2 c3');
});

it('goes by the creation time before the version', () => {
  const slots = lineOf('a1', 1);
  slots.wait({ ...ticket('a2'), creationTimestamp: '2026-03-01T09:00:00Z' });
  expect(oneByOne(slots)).toBe('a2 a1');
});

it("does not make a namespace wait for another's backlog", () => {
  expect(oneByOne(lineOf('a1 a2 a3 a4 b5 b6', 1))).toBe('a1 b5 a2 b6 a3 a4');
  expect(granted(lineOf('a1 a2 a3 b4', 2))).toEqual(['a1', 'b4']);
});

it('does not let a stream of newcomers starve a backlog', () => {
  const slots = lineOf('a1 a2 a3', 1);
  const newcomers = ['b4', 'c5', 'd6', 'e7'];
  const order = oneByOne(slots, (n) => newcomers[n - 1] && slots.wait(ticket(newcomers[n - 1])));
  expect(order).toMatch(/^a1 b4 a2 .*a3 .*e7$/);
});

it('counts runs that began before it did', () => {
  const slots = lineOf('a3 b4', 2);
  for (const name of ['a1', 'a2']) slots.occupy(ticket(name));
  expect(granted(slots)).toEqual([]);
  slots.release(ticket('a1'));
  expect(granted(slots)).toEqual(['b4']);
});

it('never passes a cap, and never idles while someone could start', () => {
  const names = fc.constantFrom(...'a1 a2 a3 a4 b5 b6 b7 c8 c9'.split(' '));
  const steps = fc.array(fc.tuple(fc.constantFrom('wait', 'wait', 'release'), names));
  fc.assert(
    fc.property(steps, fc.integer({ min: 1, max: 4 }), (history, overall) => {
      const slots = new RunSlots({ overall, perNamespace: 2 });
      const present = new Set();
      for (const [step, name] of history) {
        slots[step](ticket(name));
        present[step === 'wait' ? 'add' : 'delete'](name);
        slots.grant();
        const tenants = [...'abc'].map((it) => [...present].filter((name) => name[0] === it));
        const held = tenants.map((all) => all.filter((name) => slots.holds(ticket(name))).length);
        const demand = tenants.reduce((sum, all) => sum + Math.min(2, all.length), 0);
        expect(Math.max(...held)).toBeLessThanOrEqual(2);
        expect(held[0] + held[1] + held[2]).toBe(Math.min(overall, demand));
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
