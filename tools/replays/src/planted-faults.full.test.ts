import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { faultNames } from './faults.ts';
import { forReplay, record, replay } from './replay.ts';
import { internalRequests } from './scenarios/internal-requests.ts';
import { workBundles } from './scenarios/work-bundles.ts';
import { startStage } from './stage.ts';

/** Starts a copy of a service's bundle in which one piece of code is replaced. */
async function stageMutant(scenario, code, replacement) {
  const built = join(import.meta.dirname, '../../../apps', scenario.service, 'dist/main.js');
  const original = readFileSync(built, 'utf8');
  expect(original.match(code), `${code} must match one place in ${built}`).toHaveLength(1);

  const folder = mkdtempSync(join(tmpdir(), 'keelson-mutant-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const bundle = join(folder, 'main.mjs');
  writeFileSync(bundle, original.replace(code, replacement));
  const stage = await startStage([scenario], () => ({ ...forReplay, bundle }));
  onTestFinished(() => stage.sandbox.stop());
  return { stage, subject: stage.subjects[0] };
}

async function replayAt(write, { stage, subject }, clean) {
  for (const fault of faultNames) await replay(stage, subject, clean, { fault, write });
}

it('random run names pass a clean run, and are caught by a replay', async () => {
  const mutant = await stageMutant(
    internalRequests,
    /(?<=`internalrequest-\$\{\w+\()request\d*\.metadata\.uid/g,
    'String(Math.random())',
  );
  const clean = await record(mutant.stage, mutant.subject);
  const creation = clean.writes.indexOf('create pipelineruns') + 1;
  await expect(replayAt(creation, mutant, clean)).rejects.toThrow(
    '"no pipeline runs twice" is broken',
  );
});

it('a move that does not wait for its destination is caught', async () => {
  const mutant = await stageMutant(workBundles, /!moving\.every\(/g, 'false && $&');
  // The two works race on the cluster, so even a run with no fault may lose the object.
  const replayAll = async () => {
    const clean = await record(mutant.stage, mutant.subject);
    for (const [index, write] of clean.writes.entries()) {
      if (write.endsWith('manifestworks')) await replayAt(index + 1, mutant, clean);
    }
  };
  await expect(replayAll()).rejects.toThrow(
    '"no object on a managed cluster loses its UID" is broken',
  );
});
