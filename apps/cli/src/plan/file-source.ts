import type { Manifest } from '@keelson/api-ocm';
import type { Source } from '@keelson/rollout';
import * as z from 'zod';

const strings = z.record(z.string(), z.string()).nullish();
const contentSchema = z.object({ data: strings, binaryData: strings, stringData: strings });

/** A source in the bundle's own files, as the API server would store it. */
export function sourceIn(
  objects: readonly Manifest[],
  namespace: string,
  kind: Source['kind'],
  name: string,
): Source | undefined {
  const object = objects.findLast(
    ({ kind: other, metadata }) =>
      other === kind && metadata.name === name && (metadata.namespace ?? namespace) === namespace,
  );
  if (!object) return undefined;
  const content = contentSchema.safeParse(object).data;
  if (!content)
    throw new Error(`${kind} ${name} has a key whose value is not text: put | after the key`);
  const { data, binaryData, stringData } = content;
  const common = { apiVersion: 'v1', metadata: { ...object.metadata, namespace } } as const;
  if (kind === 'ConfigMap')
    return { ...common, kind, data: { ...data }, binaryData: { ...binaryData } };
  const encoded = Object.entries(stringData ?? {}).map(
    ([key, text]) => [key, Buffer.from(text).toString('base64')] as const,
  );
  return { ...common, kind, data: { ...data, ...Object.fromEntries(encoded) } };
}
