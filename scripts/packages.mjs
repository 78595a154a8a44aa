// Installs the npm packages when they are missing or out of date. It can import none of them.
import { existsSync, readFileSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { step } from './step.mjs';

const lock = '.npm-ci.lock';

const packagesIn = (lockFile) => JSON.parse(readFileSync(lockFile, 'utf8')).packages;

function upToDate() {
  // npm records here what it has installed, once it has.
  const record = 'node_modules/.package-lock.json';
  if (!existsSync(record)) return false;
  const installed = packagesIn(record);
  return Object.entries(packagesIn('package-lock.json')).every(
    ([path, { version, optional }]) =>
      !path.includes('node_modules/') ||
      optional ||
      (path in installed && installed[path].version === version),
  );
}

/** Whether a live process holds the lock, which is a link to its process id. */
function locked() {
  try {
    process.kill(Number(readlinkSync(lock)), 0);
    return true;
  } catch (error) {
    if (error.code === 'ESRCH') rmSync(lock, { force: true });
    return error.code === 'EPERM';
  }
}

export async function ensurePackages() {
  if (locked()) console.error('Waiting for another process that is installing the packages');
  while (locked()) await delay(500);
  if (upToDate()) return;

  try {
    symlinkSync(String(process.pid), lock);
  } catch (error) {
    if (error.code === 'EEXIST') return ensurePackages();
    throw error;
  }
  try {
    await step('Installing packages', 'npm', ['ci', '--include=dev', '--no-audit', '--no-fund']);
  } finally {
    rmSync(lock, { force: true });
  }
}
