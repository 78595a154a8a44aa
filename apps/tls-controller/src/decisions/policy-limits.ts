import type { TLSPolicySpec } from '@keelson/api-kuadrant';
import { durationMs } from '@keelson/api-schema';
import type { PolicyGroup } from '../policy-groups.ts';
import { issuerKindOf } from './issuer-ref.ts';

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DEFAULT_DURATION = '2160h';
const MAX_COMMON_NAME_BYTES = 64;
const DOMAIN = /^(\*\.)?[a-z0-9-]+(\.[a-z0-9-]+)*$/;

/** What the CRD admits and cannot work, each problem naming its field. */
export function limitsBrokenBy(spec: TLSPolicySpec, group: PolicyGroup): string[] {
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
    'secretTemplate.annotations': reserved(spec.secretTemplate?.annotations, isCertManagers),
    'certificateTemplate.annotations': reserved(spec.certificateTemplate?.annotations, (key) =>
      key.startsWith('keelson.dev/'),
    ),
    'certificateTemplate.labels': reserved(
      spec.certificateTemplate?.labels,
      (key, value) =>
        Object.hasOwn(group.certificateLabels, key) || (key === 'app' && value === 'kuadrant'),
    ),
    listenerSets: listenerSetsProblem(spec),
    'routeHostnames.allowedDomains': domainsProblem(spec.routeHostnames?.allowedDomains),
    'routeHostnames.maxDelay': maxDelayProblem(spec.routeHostnames?.maxDelay),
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

function reserved(
  map: Record<string, string> | undefined,
  isReserved: (key: string, value: string) => boolean,
): string | undefined {
  const entry = Object.entries(map ?? {}).find(([key, value]) => isReserved(key, value));
  return entry && `must not set ${entry[0]}, which is reserved`;
}

function isCertManagers(key: string): boolean {
  return key.startsWith('cert-manager.io/') && key !== 'cert-manager.io/allow-direct-injection';
}

function listenerSetsProblem({ listenerSets, targetRef }: TLSPolicySpec): string | undefined {
  const isOnGateway = targetRef.kind === 'Gateway' && !targetRef.sectionName;
  return listenerSets && !isOnGateway ? 'is only for a policy on a whole Gateway' : undefined;
}

function domainsProblem(domains: readonly string[] = []): string | undefined {
  const wrong = domains.find((domain) => !DOMAIN.test(domain));
  if (wrong === undefined) return undefined;
  return `must hold lower-case names such as example.com or *.example.com, not ${JSON.stringify(wrong)}`;
}

function maxDelayProblem(text: string | undefined): string | undefined {
  const ms = durationMs(text ?? '0s');
  const fits = ms !== undefined && ms >= 0 && ms <= 24 * HOUR_MS;
  return fits ? undefined : 'must be a duration from 0s to 24h';
}
