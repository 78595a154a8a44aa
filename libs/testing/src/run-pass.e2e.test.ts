import { ConfigMap } from '@keelson/api-core';
import { defineView } from '@keelson/kube';
import { changesTo, load } from '@keelson/operator';
import { operation, pipeline, requeue, stateKey } from '@keelson/tasks';
import { expect, it } from 'vitest';
import { runPass } from './run-pass.ts';
import { useSandbox } from './vitest.ts';

const world = useSandbox({ clusters: { local: {} }, audit: false });
const configMaps = defineView({ kind: ConfigMap });
const [subjectKey, noteKey] = [stateKey('subject'), stateKey('note')];

it('runs one pass for one key, though it asks for another and the triggers would queue more', async () => {
  for (const name of ['a', 'b']) {
    await world.local.apply({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { namespace: 'default', name },
    });
  }
  const seen = [];
  const controller = ({ cluster }) => ({
    name: 'notes',
    triggers: [changesTo(cluster.cache(configMaps))],
    task: pipeline('notes', [
      load(cluster, configMaps, subjectKey),
      operation('note', ({ state }) => {
        seen.push([state.get(subjectKey).metadata.name, state.get(noteKey)]);
        return requeue();
      }),
    ]),
  });
  const arrange = ({ state }) => state.set(noteKey, 'arranged');
  expect(await runPass(world.local, controller, { key: 'default/b', arrange })).toEqual(requeue());
  expect(seen).toEqual([['b', 'arranged']]);
});

it('gives what a task throws as its outcome', async () => {
  const outcome = await runPass(world.local, () =>
    operation('fail', () => Promise.reject(new Error('no luck'))),
  );
  expect(outcome).toMatchObject({ kind: 'error', error: { message: 'fail: no luck' } });
});
