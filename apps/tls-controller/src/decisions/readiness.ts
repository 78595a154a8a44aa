import type { Certificate } from '@keelson/api-cert-manager';
import { findCondition } from '@keelson/kube';

const ISSUANCE_FAILED = 'the last issuance failed';

/** Why a Certificate is not ready for the spec that it has now; undefined if it is. */
export function whyUnready({ metadata, status }: Certificate): string | undefined {
  const ready = findCondition(status?.conditions, 'Ready');
  if (!ready || ready.observedGeneration !== metadata.generation) {
    return `certificate ${metadata.name} not ready`;
  }
  if (ready.status === 'True') return undefined;

  // Ready says only that there is no certificate. Issuing says why none comes.
  const issuing = findCondition(status?.conditions, 'Issuing');
  const cause =
    issuing?.status === 'False' ? ` (${ISSUANCE_FAILED}: ${issuing.message ?? ''})` : '';
  return `certificate ${metadata.name} is not ready: ${ready.reason ?? ''} - ${ready.message ?? ''}${cause}`;
}

/** Whether a text that starts with one of `whyUnready`'s tells of nothing worse than a wait. */
export function isOnlyWaiting(text: string): boolean {
  return (
    /^certificate \S+ (is )?not ready/.test(text) &&
    !text.includes(ISSUANCE_FAILED) &&
    !text.includes('not ready: Expired')
  );
}
