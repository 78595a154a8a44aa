import type { TLSPolicySpec } from '@keelson/api-kuadrant';
import { durationMs } from '@keelson/api-schema';
import { issuerKindOf } from './issuer-ref.ts';

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DEFAULT_DURATION = '2160h';
const MAX_COMMON_NAME_BYTES = 64;

/** What the CRD admits and cert-manager would refuse, each problem naming its field. */
export function limitsBrokenBy(spec: TLSPolicySpec): string[] {
  const problems: Record<string, string | false | undefined> = {
    'issuerRef.name': spec.issuerRef.name === '' && 'must not be empty',
    'issuerRef.kind':
      !['Issuer', 'ClusterIssuer', undefined].includes(issuerKindOf(spec.issuerRef)) &&
      'must be Issuer or ClusterIssuer, unless issuerRef.group is that of an external issuer',
    commonName:
      Buffer.byteLength(spec.commonName ?? '') > MAX_COMMON_NAME_BYTES &&
      `must be at most ${MAX_COMMON_NAME_BYTES} bytes`,
    duration: durationProblem(spec.duration, HOUR_MS, '1h'),
    renewBefore: durationProblem(spec.renewBefore, 5 * MINUTE_MS, '5m') ?? renewalProblem(spec),
    revisionHistoryLimit: (spec.revisionHistoryLimit ?? 1) < 1 && 'must be at least 1',
    'privateKey.size': keySizeProblem(spec.privateKey),
  };
  return Object.entries(problems).flatMap(([field, problem]) =>
    problem ? [`spec.${field} ${problem}`] : [],
  );
}

function durationProblem(
  text: string | undefined,
  leastMs: number,
  least: string,
): string | undefined {
  if (text === undefined) return undefined;
  const ms = durationMs(text);
  if (ms === undefined) return 'must be a duration in h, m or s, such as 2160h for 90 days';
  return ms < leastMs ? `must be at least ${least}` : undefined;
}

function renewalProblem({
  renewBefore,
  duration = DEFAULT_DURATION,
}: TLSPolicySpec): string | undefined {
  const tooEarly =
    (durationMs(renewBefore ?? '') ?? -Infinity) >= (durationMs(duration) ?? Infinity);
  return tooEarly ? `must be less than the duration, ${duration}` : undefined;
}

function keySizeProblem({ algorithm = 'RSA', size }: TLSPolicySpec['privateKey'] = {}):
  string | undefined {
  if (!size || algorithm === 'Ed25519') return undefined;
  if (algorithm === 'ECDSA') {
    return [256, 384, 521].includes(size) ? undefined : 'must be 256, 384 or 521 for ECDSA';
  }
  return size >= 2048 && size <= 8192 ? undefined : 'must be from 2048 to 8192 for RSA';
}
