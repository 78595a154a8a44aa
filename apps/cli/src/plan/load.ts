import { ConfigMap, Secret } from '@keelson/api-core';
import { WorkBundle } from '@keelson/api-keelson';
import { type Client, keyOf } from '@keelson/kube';
import { type GetSource, loadRelease, type Release } from '@keelson/rollout';
import { readBundleFile } from '../bundle/bundle-file.ts';
import { sourceIn } from './file-source.ts';

export interface Subject {
  readonly bundle: WorkBundle;
  readonly release: Release;
}

/** A source that the file does not hold is looked for on the hub, if there is one. */
export async function loadFromFile(
  path: string,
  ref: { name: string | undefined; namespace: string | undefined },
  client: Client | undefined,
): Promise<Subject> {
  const file = await readBundleFile(path, ref);
  const { bundle } = file;
  const onHub = client && sourcesOn(client, bundle);
  const getSource: GetSource = (kind, name) => sourceIn(file, kind, name) ?? onHub?.(kind, name);
  return { bundle, release: await loadRelease(bundle.spec, getSource) };
}

export async function loadFromHub(
  client: Client,
  ref: { name: string; namespace: string },
): Promise<Subject> {
  const bundle = await client.get(WorkBundle, ref);
  if (!bundle) {
    throw new Error(`WorkBundle ${keyOf(ref)} is not on the hub: check --namespace, or pass -f`);
  }
  return { bundle, release: await loadRelease(bundle.spec, sourcesOn(client, bundle)) };
}

function sourcesOn(client: Client, { metadata: { namespace } }: WorkBundle): GetSource {
  return (kind, name) =>
    kind === 'Secret'
      ? client.get(Secret, { namespace, name })
      : client.get(ConfigMap, { namespace, name });
}
