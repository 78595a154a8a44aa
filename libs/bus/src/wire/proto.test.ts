import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it, onTestFinished } from 'vitest';

const library = fileURLToPath(new URL('../..', import.meta.url));
const proto = join(library, 'proto');
const baseline = join(proto, 'baseline.txtpb');
const CLEAN = { status: 0, output: '' };
const REGENERATE = 'run: npm run generate -w libs/bus';

function node(...args: string[]) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  return { status, output: stdout + stderr };
}

const buf = (...args: string[]) =>
  node(createRequire(import.meta.url).resolve('@bufbuild/buf/bin/buf'), ...args);

function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'keelson-proto-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

function protoWith(original: string, replacement: string): string {
  const copy = scratchFolder();
  cpSync(proto, copy, { recursive: true });
  const file = join(copy, 'keelson/v1/state.proto');
  writeFileSync(file, readFileSync(file, 'utf8').replace(original, replacement));
  return copy;
}

describe('the .proto files', () => {
  it('pass buf lint, which wants a comment on every field', () => {
    expect(buf('lint', proto)).toEqual(CLEAN);
    const uncommented = protoWith('  // The resource is gone.\n', '');
    expect(buf('lint', uncommented).output).toContain('"deleted" should have a non-empty comment');
  });

  it('are compatible with the baseline, as a renumbered field is not', () => {
    expect(buf('breaking', proto, '--against', baseline)).toEqual(CLEAN);
    const renumbered = protoWith('deleted = 9', 'deleted = 99');
    expect(buf('breaking', renumbered, '--against', baseline).output).toContain('was deleted');
  });

  it('hold nothing that the baseline does not protect', () => {
    expect(
      buf('breaking', baseline, '--against', proto, '--config', join(proto, 'buf.yaml')),
      REGENERATE,
    ).toEqual(CLEAN);
  });

  it('are what the generated code was made from', () => {
    const contents = (folder: string) =>
      readdirSync(folder).map((file) => [file, readFileSync(join(folder, file), 'utf8')]);
    const fresh = scratchFolder();
    expect(node(join(library, 'scripts/generate.mjs'), fresh)).toEqual(CLEAN);
    expect(contents(join(library, 'src/wire/generated')), REGENERATE).toEqual(contents(fresh));
  });
});
