import { type KubeObject, keyOf } from '@keelson/kube';

const TIME = /\d{4}-\d\d-\d\dT[\d:.]+Z/g;
const UID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g;
/** What `applyTask` hashes includes the owner's UID. */
const APPLIED_HASH = /(?<="keelson\.dev\/applied-hash":")[^"]+/g;

/**
 * Objects as two runs must agree on them: without times, UIDs, versions, and whatever else the
 * patterns in `varying` match.
 */
export function comparable(objects: readonly KubeObject[], varying: readonly RegExp[]): unknown[] {
  return objects
    .map(({ metadata, ...rest }) => {
      const { labels, annotations, finalizers, ownerReferences, deletionTimestamp } = metadata;
      const kept = { labels, annotations, finalizers, ownerReferences, deletionTimestamp };
      const text = JSON.stringify({
        id: `${rest.kind} ${keyOf(metadata)}`,
        metadata: kept,
        ...rest,
      });
      return [TIME, UID, APPLIED_HASH, ...varying].reduce(
        (masked, part) => masked.replaceAll(part, '…'),
        text,
      );
    })
    .sort()
    .map((text): unknown => JSON.parse(text));
}
