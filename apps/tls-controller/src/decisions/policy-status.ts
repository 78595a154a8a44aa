import type { Certificate } from '@keelson/api-cert-manager';
import type { TLSPolicy } from '@keelson/api-kuadrant';
import { abridge, removeCondition, setCondition, type StatusCondition } from '@keelson/kube';
import type { Assessment } from './assessment.ts';
import type { WantedCertificate } from './certificate-plan.ts';
import { isOnlyWaiting, whyUnready } from './readiness.ts';

export type Verdict = Pick<StatusCondition, 'status' | 'reason' | 'message'>;

/** By the Certificate's name: what the API server answered to a write, or why it refused. */
export type WriteResults = ReadonlyMap<string, Certificate | Error>;

export const ISSUES_PREFIX = 'TLSPolicy has encountered some issues: ';

const MAX_LISTED = 10;

export function policyStatus(
  assessment: Assessment,
  written: WriteResults,
): NonNullable<TLSPolicy['status']> {
  const { acceptance, policy } = assessment;
  const { metadata, status } = policy.object;
  const verdict = verdictOn(assessment, written);
  const conditions = acceptance.accepted
    ? setCondition(
        setCondition(status?.conditions, {
          type: 'Accepted',
          status: 'True',
          reason: 'Accepted',
          message: 'TLSPolicy has been accepted',
        }),
        { type: 'Enforced', ...verdict },
      )
    : setCondition(removeCondition(status?.conditions, 'Enforced'), {
        type: 'Accepted',
        ...verdict,
      });
  return { conditions, observedGeneration: metadata.generation };
}

/** Why the policy is rejected, or else whether it is enforced. */
export function verdictOn(assessment: Assessment, written: WriteResults): Verdict {
  const { acceptance, overriddenBy, obstacle, clashes, wanted, skipped } = assessment;
  if (!acceptance.accepted) {
    return { status: 'False', reason: acceptance.reason, message: acceptance.message };
  }
  const verdict = (status: Verdict['status'], reason: string, message: string): Verdict => ({
    status,
    reason,
    message: [message, ...abridge(skipped, MAX_LISTED)].join('; '),
  });
  if (overriddenBy.length > 0) {
    return verdict('False', 'Overridden', `TLSPolicy is overridden by [${overriddenBy.join(' ')}]`);
  }

  const failures = [...clashes, ...wanted.flatMap((each) => failureOf(each, written) ?? [])]
    .sort()
    .sort((a, b) => Number(isOnlyWaiting(a)) - Number(isOnlyWaiting(b)));
  if (obstacle === undefined && failures.length === 0) {
    return verdict('True', 'Enforced', 'TLSPolicy has been successfully enforced');
  }
  const issues = obstacle ?? abridge(failures, MAX_LISTED).join('; ');
  return verdict('False', 'Unknown', ISSUES_PREFIX + issues);
}

function failureOf(
  { certificate, existing }: WantedCertificate,
  written: WriteResults,
): string | undefined {
  const { name } = certificate.metadata;
  const result = certificate === existing ? existing : written.get(name);
  if (result === undefined) return `certificate ${name} is not up to date yet`;
  if (result instanceof Error) return `certificate ${name} could not be written: ${result.message}`;
  return whyUnready(result);
}
