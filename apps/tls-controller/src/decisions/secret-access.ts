import { GATEWAY_GROUP, type ReferenceGrant } from '@keelson/api-gateway';
import { grantListener } from '../graph/links.ts';
import type { ListenerNode, PolicyNode } from '../graph/nodes.ts';
import { policyGroupOf } from '../policy-groups.ts';
import type { Facts } from './facts.ts';
import { isClusterScoped } from './issuer-ref.ts';
import { isSecretRef, type SecretRef } from './listener-secrets.ts';

type Grantee = ReferenceGrant['spec']['from'][number];

/** Why the policy may not fill one of a listener's Secrets, with the cure; undefined if it may. */
export function whyOffLimits(
  facts: Facts,
  policy: PolicyNode,
  listener: ListenerNode,
  secret: SecretRef,
): string | undefined {
  const { namespace } = secret;
  if (!facts.watches(namespace))
    return `the tls-controller does not watch the namespace ${namespace}`;
  const lacking = ungranted(facts, policy, listener, secret);
  if (lacking.length === 0) return undefined;
  const from = lacking.map((each) => `${each.kind}.${each.group} in ${each.namespace}`);
  return `it is in another namespace, ${namespace}, which needs a ReferenceGrant to it from ${from.join(' and from ')}`;
}

/** cert-manager looks for an Issuer beside the Certificate, where it would find someone else's. */
export function issuerReaches({ object }: PolicyNode, { namespace }: SecretRef): boolean {
  const { metadata, spec } = object;
  return (
    namespace === metadata.namespace || (spec !== undefined && isClusterScoped(spec.issuerRef))
  );
}

/** A grant to the listener lets it read the Secret. Only one to the policy lets that be written. */
function ungranted(
  { graph }: Facts,
  { object: policy }: PolicyNode,
  listener: ListenerNode,
  secret: SecretRef,
): Grantee[] {
  const { kind, metadata } = listener.object;
  if (secret.namespace === metadata.namespace) return [];
  const granted = graph
    .parents(listener, grantListener)
    .map(({ object }) => object)
    .filter((grant) => grant.metadata.namespace === secret.namespace)
    .filter(({ spec }) =>
      spec.to.some((to) => isSecretRef(to) && (to.name ?? secret.name) === secret.name),
    )
    .flatMap(({ spec }) => spec.from);
  const needed = [
    { group: GATEWAY_GROUP, kind, namespace: metadata.namespace },
    { group: policyGroupOf(policy).name, kind: policy.kind, namespace: policy.metadata.namespace },
  ];
  return needed.filter(
    (need) =>
      !granted.some(
        (from) =>
          from.group === need.group && from.kind === need.kind && from.namespace === need.namespace,
      ),
  );
}
