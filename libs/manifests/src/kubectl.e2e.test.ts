import { ensurePrograms, run } from '@keelson/servers';
import { beforeAll, expect, it } from 'vitest';
import { ManifestReader } from './index.ts';
import { toYaml } from './to-yaml.ts';
import { FILES, VALUES, withSpec } from './cases.fixture.ts';

let kubectl: string;

beforeAll(async () => {
  ({ kubectl } = await ensurePrograms());
});

/** `patch --local` reads files as `apply` does, and asks no server. */
async function readByKubectl(content: string | Buffer): Promise<unknown[]> {
  const args = ['patch', '--local', '-f', '-', '--type=merge', '-p', '{}', '-o', 'json'];
  const output = await run(kubectl, args, { input: content as string });
  return JSON.parse(`[${output.replaceAll('\n}\n{', '},{')}]`);
}

async function read(content: string | Buffer): Promise<unknown[]> {
  const found = await new ManifestReader().readFile({ name: 'app.yaml', content });
  return found.map(({ manifest }) => manifest);
}

it('gives every value the meaning that kubectl gives it', async () => {
  const content = VALUES.map(([yaml]) => withSpec(yaml)).join('---\n');
  const objects = await read(content);
  expect(objects).toHaveLength(VALUES.length);
  expect(objects).toEqual(await readByKubectl(content));
  expect(await readByKubectl(objects.map(toYaml).join('---\n'))).toEqual(objects);
});

it.concurrent.each(FILES)('reads %s as kubectl does', async (_, content) => {
  expect(await read(content)).toEqual(await readByKubectl(content));
});
