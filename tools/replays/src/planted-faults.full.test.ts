import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { builtService } from '@keelson/sandbox';
import { faultNames, forReplay, record, replay } from '@keelson/testing';
import { transformSync } from 'esbuild';
import { expect, it, onTestFinished } from 'vitest';
import { internalRequests } from './scenarios/internal-requests.ts';
import { workBundles } from './scenarios/work-bundles.ts';
import { startStage } from './stage.ts';

/** Starts a copy of a service's bundle in which one piece of code is replaced. */
async function stageMutant(scenario, code, replacement) {
  const built = builtService(scenario.service).bundle;
  // Printed afresh, because the bundle's lines are wrapped at any place, even inside a string.
  const original = transformSync(readFileSync(built, 'utf8')).code;
  expect(original.match(code), `${code} must match one place in ${built}`).toHaveLength(1);

  const folder = mkdtempSync(join(tmpdir(), 'keelson-mutant-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const bundle = join(folder, 'main.mjs');
  writeFileSync(bundle, original.replace(code, replacement));
  const stage = await startStage([scenario], () => ({ ...forReplay, bundle }));
  onTestFinished(() => stage.sandbox.stop());
  return { stage, subject: stage.subjects[0] };
}

async function replayAt(write, { subject }, clean) {
  for (const fault of faultNames) await replay(subject, clean, { fault, write });
}

it('random run names pass a clean run, and are caught by a replay', async () => {
  const mutant = await stageMutant(
    internalRequests,
    /(?<=`internalrequest-\$\{\w+\()request\d*\.metadata\.uid/g,
    'String(Math.random())',
  );
  const clean = await record(mutant.subject);
  const creation = { action: 'create pipelineruns', nth: 1 };
  await expect(replayAt(creation, mutant, clean)).rejects.toThrow(
    '"no pipeline runs twice" is broken',
  );
});

it('a move that does not wait for its destination is caught', async () => {
  const mutant = await stageMutant(workBundles, /!moving\d*\.every\(/g, 'false && $&');
  // The two works race on the cluster, so even a run with no fault may lose the object.
  const replayAll = async () => {
    const clean = await record(mutant.subject);
    for (const write of clean.writes) {
      if (write.action.endsWith('manifestworks')) await replayAt(write, mutant, clean);
    }
  };
  await expect(replayAll()).rejects.toThrow(
    '"no object on a managed cluster loses its UID" is broken',
  );
});
