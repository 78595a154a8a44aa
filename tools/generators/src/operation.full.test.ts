import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { run } from '@keelson/servers';
import { expect, it, onTestFinished } from 'vitest';
import generateOperation from './operation.ts';
import { withStep } from './register-step.ts';

const workspace = join(import.meta.dirname, '../../..');
const app = 'apps/internalrequest-controller';

function copyOfWorkspace() {
  const copy = mkdtempSync(join(tmpdir(), 'keelson-generator-'));
  onTestFinished(() => rmSync(copy, { recursive: true, force: true }));
  const settings = [
    'package.json',
    'nx.json',
    'tsconfig.base.json',
    'tsconfig.json',
    'vitest.config.ts',
    '.prettierrc.json',
    '.gitignore',
  ];
  for (const path of [...settings, app, 'tools/generators']) {
    cpSync(join(workspace, path), join(copy, path), { recursive: true });
  }
  symlinkSync(join(workspace, 'node_modules'), join(copy, 'node_modules'));
  return copy;
}

it(
  'adds an operation that compiles, is formatted and passes its four tests',
  { timeout: 240_000 },
  async () => {
    const cwd = copyOfWorkspace();
    const env = { NO_COLOR: '1', NX_WORKSPACE_ROOT_PATH: cwd };
    const npx = (program, ...args) => run(join(cwd, 'node_modules', program), args, { cwd, env });
    await npx(
      '.bin/nx',
      'g',
      '@keelson/generators:operation',
      'ensureQuotaIsKept',
      '--after=ensureRequestIsAllowed',
    );

    const read = (file) => readFileSync(join(cwd, app, 'src', file), 'utf8');
    expect(read('controller.ts')).toMatch(/ensureRequestIsAllowed,\s+ensureQuotaIsKept,/);
    expect(read('operations/ensure-quota-is-kept.ts')).toContain(
      '/** Makes sure that the quota is kept. */',
    );
    await npx('typescript-native/bin/tsc');
    await npx(
      '.bin/prettier',
      '--check',
      `${app}/src/controller.ts`,
      `${app}/src/operations/*quota*`,
    );
    const report = await npx(
      '.bin/vitest',
      'run',
      '--project=unit',
      '--reporter=json',
      'quota-is-kept',
    );
    expect(JSON.parse(report)).toMatchObject({ numPassedTests: 4, numFailedTests: 0 });
  },
);

it.each([
  ['checkQuota', 'such as ensureQuotaIsRespected'],
  ['ensureItExists', 'already exists'],
])('refuses the name %s', async (name, expected) => {
  await expect(generateOperation({ exists: () => true }, { name, after: 'a' })).rejects.toThrow(
    expected,
  );
});

it('lists the steps when the place is misspelt', () => {
  const controller = readFileSync(join(workspace, app, 'src/controller.ts'), 'utf8');
  expect(() => withStep(controller, { after: 'ensureNothing' })).toThrow(
    /one of load\w+, ensure\w+/,
  );
});
