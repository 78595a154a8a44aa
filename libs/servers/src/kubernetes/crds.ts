import { readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { loadAll } from 'js-yaml';
import { eventually } from '../eventually.ts';
import type { RawApi } from './raw-api.ts';

interface Crd {
  kind: string;
  metadata: { name: string };
  spec: { group: string; names: { plural: string }; versions: { name: string; served: boolean }[] };
}

/** A CRD, a YAML or JSON file of them, or a folder of such files. */
export type CrdSource = string | object;

function read(source: CrdSource): Crd[] {
  if (typeof source !== 'string') return [source as Crd];
  if (statSync(source).isDirectory()) {
    return readdirSync(source, { recursive: true, encoding: 'utf8' })
      .filter((file) => /\.(ya?ml|json)$/.test(file))
      .flatMap((file) => read(join(source, file)));
  }
  const documents = loadAll(readFileSync(source, 'utf8'), null, { filename: source });
  return (documents as (Crd | null)[]).filter(
    (document): document is Crd => document?.kind === 'CustomResourceDefinition',
  );
}

async function install(api: RawApi, crd: Crd): Promise<void> {
  const { metadata, spec } = crd;
  const path = `/apis/apiextensions.k8s.io/v1/customresourcedefinitions/${metadata.name}`;
  await api.patch(`${path}?fieldManager=servers&force=true`, crd, 'application/apply-patch+yaml');

  for (const version of spec.versions.filter(({ served }) => served)) {
    const root = `/apis/${spec.group}/${version.name}`;
    await eventually(`${metadata.name} is served`, async () => {
      await api.get(`${root}/${spec.names.plural}?limit=1`);
      const { resources } = await api.get<{ resources: { name: string }[] }>(root);
      return resources.some(({ name }) => name === spec.names.plural);
    });
  }
}

/** Applies the CRDs, and waits until their kinds are served and discoverable. */
export async function installCrds(api: RawApi, sources: readonly CrdSource[]): Promise<void> {
  await Promise.all(sources.flatMap(read).map((crd) => install(api, crd)));
}
