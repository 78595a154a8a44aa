import { spawnSync } from 'node:child_process';
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { guideAdditions, guideCode, projectWith, workspace } from './guide.fixture.ts';

const prelude = `
import { ConfigMap, Secret } from 'keelson/apis/core';
import { type BuiltIn, type ObjectOf, type Cluster, defineView, updateStatus, patchObject, patchStatus, type Stored } from 'keelson/kube';
import { customResource } from 'keelson/apis/schema';
import * as z from 'zod';
import type { V1LimitRange } from '@kubernetes/client-node';
import { createTask, deleteTask } from 'keelson/operator';
import { action, createContext, fromKey, stateKey, stateTag } from 'keelson/tasks';
declare const [local, remote]: [Cluster<ConfigMap>, Cluster<Secret>];
declare const secret: Stored<Secret>;
const [context, count, texts] = [createContext(), stateKey<number>('n'), stateTag<string>('t')];
const schema = z.object({ spec: z.object({ list: z.array(z.object({ n: z.int().default(1), m: z.int().optional() })) }) });
const Sized = customResource({ group: 'a.b', version: 'v1', kind: 'S', plural: 's', schema });
const Global = customResource({ group: 'a.b', version: 'v1', kind: 'S', plural: 's', schema, scope: 'Cluster' });
declare const sized: Stored<ObjectOf<typeof Sized>>;
declare const range: BuiltIn<V1LimitRange>;
const unsized = { apiVersion: 'a.b/v1' as const, kind: 'S' as const, metadata: { name: 'a' }, spec: { list: [{}] } };
const secrets = defineView({ kind: Secret, indexes: { type: ({ type = '' }) => [type] } });
`;

/** Each compiles with its first word, and not with its second. */
const choices = [
  ['context.state.set(count, @)', '1', '"1"'],
  ['context.state.get(count) satisfies @', 'number', 'string'],
  ['context.state.set(count, 1, [@])', '', 'texts'],
  ['action("a", () => @, { register: { key: count } })', '1', '"1"'],
  ['action("a", () => @, { register: { tags: [texts] } })', '"1"', '1'],
  ['action("a", () => 1, { guard: fromKey(count, (n) => @) })', 'n > 1', 'n'],
  ['@.loader.get(secrets, "a/b", context)', 'remote', 'local'],
  ['@.loader.live.get(Secret, secret.metadata, context)', 'remote', 'local'],
  ['remote.loader.lookup(secrets, @, "tls", context)', '"type"', '"name"'],
  ['sized.spec.list.map((item) => item.@ + 1)', 'n', 'm'],
  ['unsized satisfies ObjectOf<typeof @>', 'Global', 'Sized'],
  ['range.spec?.limits[0]?.@', 'default', '_default'],
  ['range.metadata.creationTimestamp satisfies @ | undefined', 'string', 'Date'],
  ['@.cache(secrets)', 'remote', 'local'],
  ['@.client.create(Secret, secret)', 'remote', 'local'],
  ['@.client.delete(Secret, secret.metadata)', 'remote', 'local'],
  ['patchObject(@.client, Secret, secret, () => {})', 'remote', 'local'],
  ['updateStatus(@.client, Secret, secret, () => {})', 'remote', 'local'],
  ['patchStatus(@.client, Secret, secret, undefined)', 'remote', 'local'],
  ['createTask("a", { client: @.client, kind: Secret, objects: secret })', 'remote', 'local'],
  ['deleteTask("a", { client: @.client, kind: Secret, objects: secret })', 'remote', 'local'],
  ['@ satisfies Cluster<Secret>', 'remote', 'local'],
];

const misuses = choices.map(
  ([code, right, wrong]) =>
    `${code.replace('@', right)};\n// @ts-expect-error\n${code.replace('@', wrong)};`,
);
const project = projectWith({
  'greeter.ts': [guideCode, ...guideAdditions].join('\n'),
  'misuses.ts': prelude + misuses.join('\n'),
});

function tsc(...args) {
  const compiler = join(workspace, 'node_modules/typescript-native/bin/tsc');
  const options = { cwd: project, encoding: 'utf8' };
  const { stdout, status } = spawnSync(process.execPath, [compiler, ...args], options);
  return { stdout, status };
}

it('the guide compiles under `tsc --init`, and a wrong type or the wrong cluster does not', () => {
  // Against declarations, as a user has them: our sources are written for settings of their own.
  const declare = ['-p', join(workspace, 'tools/package/tsconfig.types.json'), '--outDir', 'types'];
  expect(tsc(...declare)).toEqual({ stdout: '', status: 0 });
  const wire = 'bus/src/wire/generated/messages.d.ts';
  cpSync(join(workspace, 'libs', wire), join(project, 'types', wire));

  rmSync(join(project, 'tsconfig.json'));
  expect(tsc('--init').status).toBe(0);
  const paths = {
    'keelson/apis/*': ['./types/apis/*/src/index.d.ts'],
    '@keelson/api-*': ['./types/apis/*/src/index.d.ts'],
    'keelson/*': ['./types/*/src/index.d.ts'],
    '@keelson/*': ['./types/*/src/index.d.ts'],
  };
  const settings = {
    extends: './tsconfig.json',
    compilerOptions: { paths, noEmit: true },
    include: ['*.ts'],
  };
  writeFileSync(join(project, 'check.json'), JSON.stringify(settings));
  expect(tsc('-p', 'check.json')).toEqual({ stdout: '', status: 0 });
});
