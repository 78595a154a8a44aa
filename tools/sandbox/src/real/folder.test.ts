import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { isReal, requireReal } from './folder.ts';

let folder: string;

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'real-'));
  mkdirSync(join(folder, 'ocm/manifests'), { recursive: true });
  mkdirSync(join(folder, 'tekton'));
  const ocm = ['work', 'placement', 'manifests/hub.yaml', 'manifests/klusterlet.yaml'];
  for (const file of ocm) writeFileSync(join(folder, 'ocm', file), '');
  writeFileSync(join(folder, 'tekton/webhook'), '');
  vi.stubEnv('KEELSON_REAL_DIR', folder);
});

afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(folder, { recursive: true });
});

it('takes a project as real only if all of its files are there', () => {
  expect([isReal('ocm'), isReal('tekton'), isReal('cert-manager')]).toEqual([true, false, false]);
});

it('names each missing file, and no other', () => {
  expect(() => requireReal(['ocm', 'tekton'])).toThrow(
    'lacks these files:\n  tekton/controller\n  tekton/resolvers\n  tekton/manifests/release.yaml\n',
  );
});

it('asks for the variable when it is not set', () => {
  vi.stubEnv('KEELSON_REAL_DIR', '');
  expect(isReal('ocm')).toBe(false);
  expect(() => requireReal()).toThrow(/Set KEELSON_REAL_DIR.*\n {2}ocm\/work/);
});

it('never falls back on a stand-in in the real suite', () => {
  vi.stubEnv('KEELSON_REAL_REQUIRED', 'true');
  expect(() => isReal('tekton')).toThrow('tekton/controller');
});
