import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { run } from '@keelson/servers';
import { expect, it, onTestFinished } from 'vitest';

const workspace = join(import.meta.dirname, '../../..');

it('makes an operator that builds, lints, installs and passes, with no edit', async () => {
  const cwd = mkdtempSync(join(tmpdir(), 'keelson-generator-'));
  onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));
  const env = { NO_COLOR: '1', NX_WORKSPACE_ROOT_PATH: cwd, INIT_CWD: cwd };
  const sh = (script) =>
    run('bash', ['-euo', 'pipefail', '-c', script], { cwd, env, timeoutMs: 600_000 });
  await run('git', ['clone', '--quiet', workspace, cwd]);
  await sh('npm ci --ignore-scripts --prefer-offline --no-audit --no-fund');

  await sh('npx nx g operator backup-policy-controller');

  const projects = ['', 'api-', 'e2e-'].map((prefix) => `${prefix}backup-policy-controller`);
  const made = '$(git ls-files --others --exclude-standard | grep -v /charts/)';
  const affected = await sh(
    'npx nx show projects --affected --json --files=libs/apis/backup-policy-controller/src/index.ts',
  );
  expect(JSON.parse(affected)).toEqual(expect.arrayContaining(projects));
  expect(JSON.parse(affected)).not.toContain('tls-controller');

  await sh(`npx prettier --check --ignore-unknown ${made}`);
  await sh('npx eslint --max-warnings=0 {apps,libs/apis,tools/e2e}/backup-policy-controller');
  const report = await sh(
    `npx nx run-many -t typecheck check-links build test -p workspace ${projects.join(' ')} --output-style=static`,
  );
  expect(report.match(/Tests +1 passed/g)).toHaveLength(2);
  expect(
    await sh('npx vitest run --project=unit tools/package/src/charts -t backup-policy'),
  ).toMatch(/Tests +\d+ passed/);
  expect(await sh('ls helm/backup-policy-controller/generated')).toBe(
    'backuppolicies.backup-policy-controller.keelson.dev.yaml\n',
  );
});
