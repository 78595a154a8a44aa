// Bundles each app folder given as an argument into <app>/dist/main.js.
import { build } from 'esbuild';

// Some dependencies are CommonJS and require() Node's own modules, which an ES module cannot do unaided.
const banner = `#!/usr/bin/env node
import { createRequire as keelsonCreateRequire } from 'node:module';
const require = keelsonCreateRequire(import.meta.url);`;

for (const app of process.argv.slice(2)) {
  await build({
    entryPoints: [`${app}/src/main.ts`],
    outfile: `${app}/dist/main.js`,
    bundle: true,
    platform: 'node',
    format: 'esm',
    target: 'node20',
    banner: { js: banner },
    logLevel: 'warning',
  });
}
