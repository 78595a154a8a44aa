import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

export async function buildLibraries(): Promise<void> {
  await buildCode();
  buildTypes();
}

/** Shared chunks, so that a class is the same class through every entry point. */
async function buildCode(): Promise<void> {
  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8')) as {
    dependencies: Record<string, string>;
  };
  const { metafile } = await build({
    entryPoints: [
      ...readdirSync('libs').map((name) => `libs/${name}/src/index.ts`),
      ...readdirSync('libs/apis/src').map((group) => `libs/apis/src/${group}/index.ts`),
    ].filter((file) => existsSync(file)),
    outbase: 'libs',
    outdir: 'dist/libs',
    external: Object.keys(dependencies),
    bundle: true,
    splitting: true,
    platform: 'node',
    format: 'esm',
    target: 'node20',
    metafile: true,
    logLevel: 'warning',
  });
  const stray = Object.keys(metafile.inputs).find((file) => file.includes('node_modules/'));
  if (stray) throw new Error(`A library imports ${stray}: move its package to "dependencies"`);
}

function buildTypes(): void {
  const compiler = 'node_modules/typescript-native/bin/tsc';
  const project = 'tools/package/tsconfig.types.json';
  execFileSync(process.execPath, [compiler, '-p', project], { stdio: 'inherit' });
  cpSync(
    'libs/bus/src/wire/generated/messages.d.ts',
    'dist/types/bus/src/wire/generated/messages.d.ts',
  );
  for (const name of readdirSync('dist/types', { recursive: true, encoding: 'utf8' })) {
    if (!name.endsWith('.d.ts')) continue;
    const file = `dist/types/${name}`;
    writeFileSync(file, readFileSync(file, 'utf8').replace(/(["'])@keelson\//g, '$1keelson/'));
  }
}
