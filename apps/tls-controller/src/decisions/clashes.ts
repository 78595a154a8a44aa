import type { Certificate } from '@keelson/api-cert-manager';
import { controllerOf, keyOf } from '@keelson/kube';
import type { PolicyNode } from '../graph/nodes.ts';
import { ownerOf } from './ownership.ts';
import type { Holding } from './secret-holder.ts';
import { listenerName, nameFor } from './wording.ts';

/** Something that stands between a policy and a Certificate. */
export interface Clash {
  readonly policy: PolicyNode;
  readonly message: string;
}

/** cert-manager makes Certificates for these when they have one of its issuer annotations. */
const SHIMMED_KINDS = ['Gateway', 'ListenerSet', 'Ingress'];

export function clashesOver({ holder, claims, strangers }: Holding): Clash[] {
  const { secret, policy } = holder;
  return [
    ...claims
      .filter((claim) => claim.policy.id !== policy.id)
      .map((claim) => ({
        policy: claim.policy,
        message: `secret ${nameFor(claim.policy, secret)} is held by TLSPolicy ${keyOf(policy.object)}; give ${listenerName(claim.listener)} a Secret of its own`,
      })),
    ...strangers.map(({ object }) => ({
      policy,
      message: `secret ${nameFor(policy, secret)} is written by certificate ${object.metadata.name}, ${cureFor(object) ?? 'which no TLSPolicy controls; delete that certificate'} or use another Secret`,
    })),
  ];
}

export function nameClash(policy: PolicyNode, name: string, taker?: Certificate): Clash {
  const cure = taker && cureFor(taker);
  const rest = cure ? `, ${cure}` : '; rename or delete that one';
  return { policy, message: `the name ${name} is taken by another certificate${rest}` };
}

/** To delete a Certificate that something controls would only have it made again. */
function cureFor(certificate: Certificate): string | undefined {
  const owner = ownerOf(certificate);
  if (owner) {
    return `which belongs to TLSPolicy.${owner.group.name} ${keyOf(owner)}, served by another controller; delete that policy`;
  }
  const controller = controllerOf(certificate);
  if (!controller) return undefined;
  const maker = `${controller.kind} ${controller.name}`;
  return SHIMMED_KINDS.includes(controller.kind)
    ? `which cert-manager makes for ${maker}; remove the annotation cert-manager.io/issuer or cert-manager.io/cluster-issuer from ${maker}, then delete that certificate`
    : `which belongs to ${maker}; have that give it up`;
}
