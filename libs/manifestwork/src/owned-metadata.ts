import type { NamespacedObject, ObjectMeta } from '@keelson/kube';
import { isDeepStrictEqual } from 'node:util';

/** The label and annotation keys that the applier set. It removes no others. */
const OWNED_KEYS_ANNOTATION = 'keelson.dev/owned-keys';

type Field = 'labels' | 'annotations';
const FIELDS: Field[] = ['labels', 'annotations'];

/** Whether writing `wanted` would leave the labels, annotations and owners as they are. */
export function hasMetadata(live: ObjectMeta, wanted: ObjectMeta): boolean {
  return (
    FIELDS.every((field) => isDeepStrictEqual(merged(live, wanted, field), { ...live[field] })) &&
    (wanted.ownerReferences ?? []).every((owner) =>
      live.ownerReferences?.some((other) => isDeepStrictEqual(owner, other)),
    )
  );
}

/** What to write: our labels, annotations and owners as wanted, and other people's as they are. */
export function mergeMetadata(
  live: ObjectMeta,
  wanted: ObjectMeta,
): Required<Pick<ObjectMeta, Field | 'ownerReferences'>> {
  const owned = FIELDS.flatMap((field) =>
    Object.keys(wanted[field] ?? {})
      .filter((key) => key !== OWNED_KEYS_ANNOTATION)
      .map((key) => `${field}:${key}`),
  );
  const owners = [...(live.ownerReferences ?? []), ...(wanted.ownerReferences ?? [])];
  return {
    labels: merged(live, wanted, 'labels'),
    annotations: {
      ...merged(live, wanted, 'annotations'),
      [OWNED_KEYS_ANNOTATION]: owned.sort().join(),
    },
    ownerReferences: [...new Map(owners.map((owner) => [owner.uid, owner])).values()],
  };
}

/** A work is ours if an applier has written it, or if we would set labels and it carries them all. */
export function isOurs(live: ObjectMeta, wanted: ObjectMeta): boolean {
  const labels = Object.entries(wanted.labels ?? {});
  return (
    live.annotations?.[OWNED_KEYS_ANNOTATION] !== undefined ||
    (labels.length > 0 && labels.every(([key, value]) => live.labels?.[key] === value))
  );
}

/** The name of a work with only the labels and annotations that an applier set, to apply it again. */
export function ownedMetadata(live: NamespacedObject['metadata']): NamespacedObject['metadata'] {
  const only = (field: Field): Record<string, string> =>
    Object.fromEntries(Object.entries(live[field] ?? {}).filter(([key]) => owns(live, field, key)));
  const { namespace, name } = live;
  return { namespace, name, labels: only('labels'), annotations: only('annotations') };
}

function owns(live: ObjectMeta, field: Field, key: string): boolean {
  return live.annotations?.[OWNED_KEYS_ANNOTATION]?.split(',').includes(`${field}:${key}`) === true;
}

function merged(live: ObjectMeta, wanted: ObjectMeta, field: Field): Record<string, string> {
  const foreign = Object.entries(live[field] ?? {}).filter(([key]) => !owns(live, field, key));
  return { ...Object.fromEntries(foreign), ...wanted[field] };
}
