import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, type Plugin } from 'esbuild';

export async function buildLibraries(): Promise<void> {
  await buildCode();
  buildTypes();
}

/** Shared chunks, so that a class is the same class through every entry point. */
async function buildCode(): Promise<void> {
  const { dependencies, exports } = JSON.parse(readFileSync('package.json', 'utf8')) as {
    dependencies: Record<string, string>;
    exports: Record<string, string | { default: string }>;
  };
  const plugin = pathToFileURL('scripts/kubeconfig-only.mjs').href;
  const { kubeconfigOnly } = (await import(plugin)) as { kubeconfigOnly: Plugin };
  const { metafile } = await build({
    // To esbuild, only `**` stands for a folder.
    entryPoints: Object.values(exports)
      .flatMap((entry) => (typeof entry === 'string' ? [] : [entry.default]))
      .map((file) => file.replace('dist/', '').replace('*', '**').replace(/js$/, 'ts')),
    outbase: 'libs',
    outdir: 'dist/libs',
    external: [...Object.keys(dependencies), 'vitest'],
    plugins: [kubeconfigOnly],
    bundle: true,
    splitting: true,
    platform: 'node',
    format: 'esm',
    target: 'node20',
    metafile: true,
    logLevel: 'warning',
  });
  const stray = Object.keys(metafile.inputs).find((file) =>
    /node_modules\/(?!@kubernetes\/client-node\/)/.test(file),
  );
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
    // By path, because not every project has an entry in the package.
    const root = relative(dirname(file), 'dist/types');
    const published = readFileSync(file, 'utf8').replace(
      /@keelson\/([\w-]+)/g,
      (_, project: string) => `${root}/${project.replace(/^api-/, 'apis/')}/src/index.ts`,
    );
    writeFileSync(file, published);
  }
}
