import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

export const workspace = join(import.meta.dirname, '../../..');

export const services = [
  'gitlab-status',
  'internalrequest-controller',
  'tls-controller',
  'work-distributor',
];

/** Outside the checkout, and removed after the file's tests. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'keelson-package-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
