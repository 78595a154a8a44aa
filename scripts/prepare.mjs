// npm runs "prepare" to pack us, to install us from git, and also after every install in this
// checkout. Only the first two need the package to be built.
import { realpathSync } from 'node:fs';
import { sep } from 'node:path';
import { ensurePackages } from './packages.mjs';

const { npm_command: command, INIT_CWD: startedIn = '.' } = process.env;
const inCheckout = (realpathSync(startedIn) + sep).startsWith(realpathSync('.') + sep);

if (!inCheckout || ['pack', 'publish'].includes(command)) {
  await ensurePackages();
  (await import('tsx/esm/api')).register();
  await import('../tools/package/src/npm/build.ts');
}
