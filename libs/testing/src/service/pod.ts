import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ConfigMap, Secret } from '@keelson/api-core';
import type { Admin } from '../admin.ts';

interface KeyRef {
  name: string;
  key: string;
  optional?: boolean;
}

interface Variable {
  name: string;
  value?: string;
  valueFrom?: { fieldRef?: { fieldPath: string }; secretKeyRef?: KeyRef; configMapKeyRef?: KeyRef };
}

interface Projection {
  items?: { key: string; path: string }[];
  optional?: boolean;
}

interface Volume {
  name: string;
  secret?: Projection & { secretName: string };
  configMap?: Projection & { name: string };
  emptyDir?: object;
}

export interface PodSpec {
  serviceAccountName: string;
  volumes?: Volume[];
  containers: {
    args?: string[];
    env?: Variable[];
    volumeMounts?: { name: string; mountPath: string; subPath?: string }[];
  }[];
}

export interface PodPlace {
  readonly cluster: Admin;
  readonly namespace: string;
  readonly podName: string;
  readonly podUid: string;
  /** Takes the volumes. */
  readonly directory: string;
}

export interface Command {
  readonly args: string[];
  readonly env: Record<string, string>;
}

type Source = typeof Secret | typeof ConfigMap;

/** Does for the first container what the kubelet would: fills its volumes and its environment. */
export async function commandOf(pod: PodSpec, place: PodPlace): Promise<Command> {
  const { args = [], env: variables = [], volumeMounts = [] } = pod.containers[0] ?? {};
  for (const volume of pod.volumes ?? []) await fill(volume, place);

  const relocate = (text: string): string => {
    const [, flag = '', path = ''] = /^(-[^=]*=)?(.*)$/s.exec(text) ?? [];
    const mount = volumeMounts.find(({ mountPath }) => `${path}/`.startsWith(join(mountPath, '/')));
    if (!mount) return text;
    const inside = path.slice(mount.mountPath.length);
    return flag + join(place.directory, mount.name, mount.subPath ?? '', inside);
  };
  const env: Record<string, string> = {};
  const expand = (text: string): string =>
    text.replace(/\$\$|\$\((\w+)\)/g, (whole, name?: string) =>
      name ? (env[name] ?? whole) : '$',
    );

  for (const { name, value = '', valueFrom } of variables) {
    const resolved = valueFrom ? await valueOf(valueFrom, place) : relocate(expand(value));
    if (resolved !== undefined) env[name] = resolved;
  }
  return { args: args.map(expand).map(relocate), env };
}

async function valueOf(
  { fieldRef, secretKeyRef, configMapKeyRef }: NonNullable<Variable['valueFrom']>,
  place: PodPlace,
): Promise<string | undefined> {
  if (fieldRef?.fieldPath === 'metadata.name') return place.podName;
  if (fieldRef?.fieldPath === 'metadata.uid') return place.podUid;
  if (fieldRef?.fieldPath === 'metadata.namespace') return place.namespace;
  const ref = secretKeyRef ?? configMapKeyRef;
  if (!ref) throw new Error('The sandbox fills variables only from names, Secrets and ConfigMaps.');
  const kind = secretKeyRef ? Secret : ConfigMap;
  const value = (await entriesOf(kind, ref, place)).get(ref.key);
  if (!value && !ref.optional) throw new Error(`${kind.kind} ${ref.name} has no key ${ref.key}.`);
  return value?.toString();
}

async function fill({ name, secret, configMap, emptyDir }: Volume, place: PodPlace): Promise<void> {
  const directory = join(place.directory, name);
  mkdirSync(directory, { recursive: true });
  if (emptyDir) return;
  const source = secret ? { ...secret, name: secret.secretName } : configMap;
  if (!source) throw new Error(`The sandbox mounts only Secrets and ConfigMaps, and not ${name}.`);
  const entries = await entriesOf(secret ? Secret : ConfigMap, source, place);
  const items = source.items ?? [...entries.keys()].map((key) => ({ key, path: key }));
  for (const { key, path } of items) {
    const content = entries.get(key);
    if (!content && source.optional) continue;
    if (!content) throw new Error(`${source.name} has no key ${key}, which volume ${name} needs.`);
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), content, { mode: 0o600 });
  }
}

async function entriesOf(
  kind: Source,
  { name, optional }: { name: string; optional?: boolean },
  { cluster, namespace }: PodPlace,
): Promise<Map<string, Buffer>> {
  const object = await cluster.get<Secret | ConfigMap>(kind, { namespace, name });
  if (!object && !optional) {
    throw new Error(`The pod needs ${kind.kind} ${namespace}/${name}: create it first.`);
  }
  const decode = (data: Record<string, string> = {}, as: BufferEncoding): [string, Buffer][] =>
    Object.entries(data).map(([key, value]) => [key, Buffer.from(value, as)]);
  return new Map(
    object?.kind === 'ConfigMap'
      ? [...decode(object.data, 'utf8'), ...decode(object.binaryData, 'base64')]
      : decode(object?.data, 'base64'),
  );
}
