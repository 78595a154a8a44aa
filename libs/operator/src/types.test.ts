import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { guideCode, projectWith, workspace } from './guide.fixture.ts';

const prelude = `
import { ConfigMap, Secret } from 'keelson/apis/core';
import { type Cluster, defineView, updateStatus, patchObject, patchStatus, type Stored } from 'keelson/kube';
import { createTask, deleteTask } from 'keelson/operator';
import { action, createContext, fromKey, stateKey, stateTag } from 'keelson/tasks';
declare const [local, remote]: [Cluster<ConfigMap>, Cluster<Secret>];
declare const secret: Stored<Secret>;
const [context, count, texts] = [createContext(), stateKey<number>('n'), stateTag<string>('t')];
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
  'greeter.ts': guideCode,
  'misuses.ts': prelude + misuses.join('\n'),
});

it("the guide's operator compiles, and a wrong type or the wrong cluster does not", () => {
  const compiler = join(workspace, 'node_modules/typescript-native/bin/tsc');
  const { stdout, status } = spawnSync(process.execPath, [compiler, '-p', project], {
    encoding: 'utf8',
  });
  expect({ stdout, status }).toEqual({ stdout: '', status: 0 });
});
