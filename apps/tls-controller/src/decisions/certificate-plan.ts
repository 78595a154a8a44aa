import type { Certificate } from '@keelson/api-cert-manager';
import { keyOf, type Stored } from '@keelson/kube';
import { listenerCertificate, listenerNamesake, type Graph } from '../graph/links.ts';
import {
  bySeniority,
  type CertificateNode,
  type ListenerNode,
  type PolicyNode,
} from '../graph/nodes.ts';
import type { Scope } from '../graph/scope.ts';
import { acceptanceOf } from './acceptance.ts';
import { batchedNames, type Names } from './batching.ts';
import { hashedName, MAX_NAME_LENGTH, plainName } from './certificate-name.ts';
import { certificateSpec } from './certificate-spec.ts';
import { certificateFor, contentFor, isSetByHand, type Content } from './certificate.ts';
import { clashesOver, nameClash, type Clash } from './clashes.ts';
import { coverageOf } from './coverage.ts';
import { effectivePolicy } from './effective-policy.ts';
import type { Facts } from './facts.ts';
import { http01Annotations, PARENT_NAME_ANNOTATION } from './http01.ts';
import { secretsOf } from './listener-secrets.ts';
import { isOurs } from './ownership.ts';
import { issuerReaches } from './secret-access.ts';
import { settleSecret, type Claim, type Holding } from './secret-holder.ts';
import { nameFor } from './wording.ts';

export interface WantedCertificate {
  readonly policy: PolicyNode;
  readonly content: Content;
  /** The same object as `existing` when nothing needs writing. */
  readonly certificate: Certificate;
  readonly existing: Stored<Certificate> | undefined;
  readonly pending: Names['pending'];
}

export interface CertificatePlan {
  readonly wanted: readonly WantedCertificate[];
  readonly orphans: readonly Stored<Certificate>[];
  readonly clashes: readonly Clash[];
}

/** The most that Let's Encrypt puts in one certificate. */
const MAX_ROUTE_NAMES = 100;

/** Which Certificates a scope should have, and which of its own it should not. */
export function planCertificates(facts: Facts, scope: Scope): CertificatePlan {
  // A kind that is not installed reads as empty, which says nothing about what is wanted.
  if (facts.missing.length > 0) return { wanted: [], orphans: [], clashes: [] };

  const holdings = holdingsIn(facts, scope)
    .map((holding) => ({ ...holding, names: namesFor(facts, holding) }))
    .filter(({ holder, names }) => !holder.spec || names.dnsNames.length > 0);
  const inUse = new Set(holdings.flatMap(keptCertificates).map(({ object }) => keyOf(object)));
  const clashes = holdings.flatMap(clashesOver);
  const wanted: WantedCertificate[] = [];

  for (const holding of holdings) {
    const { holder, hostnames, names, ours, strangers } = holding;
    const { policy, spec, secret, listener } = holder;
    const [kept] = ours;
    if (!spec || (!kept && strangers.length > 0)) continue;
    if (usesRoutes(holding) && hostnames.length > MAX_ROUTE_NAMES) {
      const message = `secret ${nameFor(policy, secret)} would need ${hostnames.length} names, and the limit is ${MAX_ROUTE_NAMES}; move routes to another listener with a Secret of its own`;
      clashes.push({ policy, message });
      continue;
    }

    const ref = { ...secret, name: kept?.object.metadata.name ?? nameForNew(holder, inUse) };
    // An orphan of that name is reused, as when a listener moves to another Secret.
    const existing = (kept ?? namesake(facts.graph, listener, keyOf(ref)))?.object;
    if (!kept && (inUse.has(keyOf(ref)) || (existing && !isOurs(facts, existing)))) {
      clashes.push(nameClash(policy, nameFor(policy, ref), existing));
      continue;
    }
    inUse.add(keyOf(ref));
    const content = contentFor(
      policy.object,
      certificateSpec(spec, secret.name, names.dnsNames),
      isSetByHand(existing, PARENT_NAME_ANNOTATION)
        ? {}
        : http01Annotations(facts.graph, policy, listener, ref.namespace),
    );
    const certificate = certificateFor(policy.object, ref, content, {
      existing,
      stamp: names.stamp,
    });
    wanted.push({ policy, content, certificate, existing, pending: names.pending });
  }

  const orphans = scope.certificates
    .map(({ object }) => object)
    .filter((each) => isOurs(facts, each) && !inUse.has(keyOf(each)))
    .filter(({ metadata }) => !metadata.deletionTimestamp);
  return { wanted, orphans, clashes };
}

export function needsWrite({ certificate, existing }: WantedCertificate): boolean {
  return certificate !== existing;
}

/** One holding per Secret. Senior policies come first, and so have the first pick of names. */
function holdingsIn(facts: Facts, scope: Scope): Holding[] {
  const position = ({ object, listener }: ListenerNode): number =>
    object.spec.listeners.indexOf(listener);
  const listeners = scope.listeners.toSorted((a, b) => position(a) - position(b));

  const claimsBySecret = new Map<string, [Claim, ...Claim[]]>();
  for (const claim of listeners.flatMap((listener) => claimsOf(facts, listener))) {
    const rivals = claimsBySecret.get(keyOf(claim.secret));
    if (rivals) rivals.push(claim);
    else claimsBySecret.set(keyOf(claim.secret), [claim]);
  }

  return [...claimsBySecret]
    .map(([secret, claims]) => {
      const writers = facts.graph
        .children(claims[0].listener, listenerCertificate)
        .filter((node) => listenerCertificate.child.keys(node).includes(secret));
      return settleSecret(facts, claims, writers);
    })
    .sort((a, b) => bySeniority(a.holder.policy, b.holder.policy));
}

function claimsOf(facts: Facts, listener: ListenerNode): Claim[] {
  const policy = effectivePolicy(facts, listener);
  if (!policy) return [];
  const acceptance = acceptanceOf(facts, policy);
  const spec = acceptance.accepted ? acceptance.spec : undefined;
  const { secrets, hostnames } = coverageOf(facts, policy, listener);
  return secrets.map((secret) => ({
    secret,
    listener,
    hostnames,
    policy,
    spec: issuerReaches(policy, secret) ? spec : undefined,
  }));
}

function usesRoutes({ claims, holder }: Holding): boolean {
  return claims.some(
    ({ policy, listener }) => policy === holder.policy && !listener.listener.hostname,
  );
}

function namesFor({ nowMs }: Facts, holding: Holding): Names {
  const { holder, claims, hostnames, ours } = holding;
  if (!usesRoutes(holding)) return { dnsNames: hostnames };
  const fixed = claims
    .filter(({ policy }) => policy === holder.policy)
    .flatMap(({ listener }) => listener.listener.hostname || []);
  const maxDelay = holder.spec?.routeHostnames?.maxDelay;
  return batchedNames({ hostnames, fixed, maxDelay }, ours[0]?.object, nowMs);
}

function keptCertificates({ holder, ours }: Holding): readonly CertificateNode[] {
  return holder.spec ? ours.slice(0, 1) : ours;
}

function nameForNew({ listener, secret }: Claim, inUse: ReadonlySet<string>): string {
  const { namespace } = secret;
  const name = plainName(listener);
  const available =
    secretsOf(listener).find((each) => each.namespace === namespace)?.name === secret.name &&
    name.length <= MAX_NAME_LENGTH &&
    !inUse.has(keyOf({ namespace, name }));
  return available ? name : hashedName(listener, secret.name);
}

function namesake(graph: Graph, listener: ListenerNode, key: string): CertificateNode | undefined {
  return graph.children(listener, listenerNamesake).find(({ object }) => keyOf(object) === key);
}
