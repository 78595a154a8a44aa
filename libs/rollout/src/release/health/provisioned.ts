import { fieldAt } from '../fields.ts';
import type { HealthRule } from './rule.ts';

export const claim: HealthRule = {
  paths: {
    phase: '.status.phase',
    // Set once a volume has been ordered, which a claim that waits for a consumer has yet to do.
    provisioner: '.metadata.annotations.volume\\.kubernetes\\.io/storage-provisioner',
  },
  judge({ phase, provisioner }, { relations }) {
    if (phase === 'Bound') return undefined;
    if (phase === 'Lost') return { failed: true, message: 'it has lost its volume' };
    if (provisioner) return { message: `it is Pending: ${provisioner} has made no volume yet` };
    if (relations.awaitsConsumer) return undefined;
    return {
      message:
        'it is Pending: check its storage class, or annotate it keelson.dev/health: ignore if it waits for a pod from outside the bundle',
    };
  },
};

export const loadBalancer: HealthRule = {
  paths: {
    ip: '.status.loadBalancer.ingress[*].ip',
    hostname: '.status.loadBalancer.ingress[*].hostname',
  },
  appliesTo: (service) => fieldAt(service, 'spec', 'type') === 'LoadBalancer',
  judge: ({ ip, hostname }) =>
    ip || hostname ? undefined : { message: 'its load balancer has no address yet' },
};
