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
import { acceptanceOf, type Facts } from './acceptance.ts';
import { hashedName, MAX_NAME_LENGTH, plainName } from './certificate-name.ts';
import { certificateFor, certificateSpec } from './certificate.ts';
import { effectivePolicy } from './effective-policy.ts';
import { secretsOf } from './listener-secrets.ts';
import { owningPolicy } from './ownership.ts';
import { settleSecret, type Claim, type Holding } from './secret-holder.ts';

export interface WantedCertificate {
  readonly policy: PolicyNode;
  /** The same object as `existing` when nothing needs writing. */
  readonly certificate: Certificate;
  readonly existing: Stored<Certificate> | undefined;
}

/** Something of someone else's that stands between a policy and a Certificate. */
export interface Clash {
  readonly policy: PolicyNode;
  readonly message: string;
}

export interface CertificatePlan {
  readonly wanted: readonly WantedCertificate[];
  readonly orphans: readonly Stored<Certificate>[];
  readonly clashes: readonly Clash[];
}

/** Which Certificates a scope should have, and which of its own it should not. */
export function planCertificates(facts: Facts, scope: Scope): CertificatePlan {
  // A kind that is not installed reads as empty, which says nothing about what is wanted.
  if (facts.missing.length > 0) return { wanted: [], orphans: [], clashes: [] };

  const holdings = holdingsIn(facts, scope);
  const inUse = new Set(holdings.flatMap(keptCertificates).map(({ object }) => keyOf(object)));
  const clashes = holdings.flatMap(clashesOver);
  const wanted: WantedCertificate[] = [];

  for (const { holder, hostnames, ours, strangers } of holdings) {
    const { policy, spec, secret } = holder;
    const [kept] = ours;
    if (!spec || (!kept && strangers.length > 0)) continue;

    const name = kept?.object.metadata.name ?? nameForNew(holder, inUse);
    const key = keyOf({ namespace: policy.object.metadata.namespace, name });
    // An orphan of that name is reused, as when a listener moves to another Secret.
    const existing = (kept ?? namesake(facts.graph, holder.listener, name))?.object;
    if (!kept && (inUse.has(key) || (existing && !owningPolicy(existing)))) {
      const message = `the name ${name} is taken by another certificate; rename or delete that one`;
      clashes.push({ policy, message });
      continue;
    }
    inUse.add(key);
    const wantedSpec = certificateSpec(spec, secret, hostnames);
    const certificate = certificateFor(policy.object, name, wantedSpec, existing);
    wanted.push({ policy, certificate, existing });
  }

  const orphans = scope.certificates
    .map(({ object }) => object)
    .filter((each) => owningPolicy(each) && !inUse.has(keyOf(each)))
    .filter(({ metadata }) => !metadata.deletionTimestamp);
  return { wanted, orphans, clashes };
}

/** One holding per Secret. Senior policies come first, and so have the first pick of names. */
function holdingsIn(facts: Facts, scope: Scope): Holding[] {
  const position = ({ object, listener }: ListenerNode): number =>
    object.spec.listeners.indexOf(listener);
  const listeners = scope.listeners.toSorted((a, b) => position(a) - position(b));

  // Nothing ties a scope across namespaces, so a Secret's bare name identifies it.
  const claimsBySecret = new Map<string, [Claim, ...Claim[]]>();
  for (const claim of listeners.flatMap((listener) => claimsOf(facts, listener))) {
    const rivals = claimsBySecret.get(claim.secret);
    if (rivals) rivals.push(claim);
    else claimsBySecret.set(claim.secret, [claim]);
  }

  return [...claimsBySecret]
    .map(([secret, claims]) => {
      const certificates = facts.graph.children(claims[0].listener, listenerCertificate);
      return settleSecret(
        claims,
        certificates.filter(({ object }) => object.spec.secretName === secret),
      );
    })
    .sort((a, b) => bySeniority(a.holder.policy, b.holder.policy));
}

function claimsOf(facts: Facts, listener: ListenerNode): Claim[] {
  const { hostname } = listener.listener;
  const policy = effectivePolicy(facts, listener);
  if (!policy || !hostname) return [];
  const acceptance = acceptanceOf(facts, policy);
  const spec = acceptance.accepted ? acceptance.spec : undefined;
  return secretsOf(listener).names.map((secret) => ({ secret, listener, hostname, policy, spec }));
}

function keptCertificates({ holder, ours }: Holding): readonly CertificateNode[] {
  return holder.spec ? ours.slice(0, 1) : ours;
}

function clashesOver({ holder, claims, strangers }: Holding): Clash[] {
  const { secret, policy } = holder;
  const lost = `secret ${secret} is held by TLSPolicy ${keyOf(policy.object)}`;
  return [
    ...claims
      .filter((claim) => claim.policy.id !== policy.id)
      .map((claim) => ({
        policy: claim.policy,
        message: `${lost}; give listener ${claim.listener.listener.name} a Secret of its own`,
      })),
    ...strangers.map(({ object }) => ({
      policy,
      message: `secret ${secret} is written by certificate ${object.metadata.name}, which no TLSPolicy controls; delete that certificate or use another Secret`,
    })),
  ];
}

function nameForNew({ listener, secret }: Claim, inUse: ReadonlySet<string>): string {
  const name = plainName(listener);
  const available =
    secretsOf(listener).names[0] === secret &&
    name.length <= MAX_NAME_LENGTH &&
    !inUse.has(keyOf({ namespace: listener.object.metadata.namespace, name }));
  return available ? name : hashedName(listener, secret);
}

function namesake(graph: Graph, listener: ListenerNode, name: string): CertificateNode | undefined {
  return graph
    .children(listener, listenerNamesake)
    .find(({ object }) => object.metadata.name === name);
}
