import { join } from 'node:path';
import { run } from '@keelson/servers';
import { expect, it } from 'vitest';
import { services, workspace } from './workspace.fixture.ts';

async function affectedBy(file) {
  const args = ['show', 'projects', '--affected', '--json', `--files=${file}`];
  return JSON.parse(await run(join(workspace, 'node_modules/.bin/nx'), args, { cwd: workspace }));
}

const ofServices = (projects) =>
  projects.filter((name) => services.includes(name.replace(/^e2e-/, ''))).sort();

it.each(
  services.flatMap((name) => [
    [`apps/${name}/src/main.ts`, name],
    [`helm/${name}/values.yaml`, name],
  ]),
)(
  'a change to %s selects that service and its end-to-end tests, and no other',
  async (file, service) => {
    const affected = await affectedBy(file);
    expect(ofServices(affected)).toEqual([service, `e2e-${service}`].sort());
    expect(affected).toContain('e2e-story');
  },
);

it.each(['libs/topology/src/index.ts', 'libs/apis/kuadrant/src/index.ts'])(
  'a change to %s selects the tls-controller alone',
  async (file) => {
    expect(ofServices(await affectedBy(file))).toEqual(['e2e-tls-controller', 'tls-controller']);
  },
);

it('a change to the demo selects no service', async () => {
  const affected = await affectedBy('tools/demo/src/main.ts');
  expect(ofServices(affected)).toEqual([]);
  expect(affected).toEqual(expect.arrayContaining(['e2e-story', 'workspace']));
});

it.each([
  ['libs/bus/proto/keelson/v1/state.proto', [...services, 'cli']],
  ['helm/keelson-lib/Chart.yaml', services],
])('a change to %s selects everyone who uses it', async (file, users) => {
  expect(await affectedBy(file)).toEqual(expect.arrayContaining(users));
});
