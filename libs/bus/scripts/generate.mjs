// Generates the message code from the .proto files, and records them as the baseline that later
// changes must stay compatible with. Given a folder, it only writes the code there.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const library = fileURLToPath(new URL('..', import.meta.url));
const [folder] = process.argv.slice(2);

function run(program, args) {
  const script = createRequire(import.meta.url).resolve(program);
  execFileSync(process.execPath, [script, ...args], { cwd: library, stdio: 'inherit' });
}

if (!folder) {
  const [buf, baseline] = ['@bufbuild/buf/bin/buf', 'proto/baseline.txtpb'];
  run(buf, ['breaking', 'proto', '--against', baseline]);
  run(buf, ['build', 'proto', '--exclude-source-info', '--output', baseline]);
}

const sources = readdirSync(join(library, 'proto/keelson/v1')).sort();
run('protobufjs-cli/bin/pbjs', [
  ...['--target', 'static-module', '--wrap', 'esm', '--dts', '--null-semantics'],
  ...[
    '--no-create',
    '--no-verify',
    '--no-convert',
    '--no-delimited',
    '--no-typeurl',
    '--no-service',
  ],
  ...['--out', join(folder ?? 'src/wire/generated', 'messages.js')],
  ...sources.map((file) => `proto/keelson/v1/${file}`),
]);
