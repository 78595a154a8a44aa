const NAMESPACE = 'shop';

export const ready = (generation = 1) => ({
  conditions: [{ type: 'Ready', status: 'True', observedGeneration: generation }],
});

export function https(name, secrets = [`${name}-tls`], hostname = `${name}.example.com`) {
  const certificateRefs = secrets.map((ref) => (typeof ref === 'string' ? { name: ref } : ref));
  return { name, hostname, port: 443, protocol: 'HTTPS', tls: { certificateRefs } };
}

export const http = (name) => ({ name, port: 80, protocol: 'HTTP' });

export const gateway = (name, listeners, spec = {}) => ({
  apiVersion: 'gateway.networking.k8s.io/v1',
  kind: 'Gateway',
  metadata: { namespace: NAMESPACE, name },
  spec: { gatewayClassName: 'example', listeners, ...spec },
});

/** The target is `gateway` or `gateway#listener`. */
export function policy(name, target, spec = {}) {
  const [gatewayName, sectionName] = target.split('#');
  return {
    apiVersion: 'kuadrant.io/v1',
    kind: 'TLSPolicy',
    metadata: { namespace: NAMESPACE, name },
    spec: {
      targetRef: {
        group: 'gateway.networking.k8s.io',
        kind: 'Gateway',
        name: gatewayName,
        sectionName,
      },
      issuerRef: { kind: 'ClusterIssuer', name: 'ca' },
      ...spec,
    },
  };
}

export const issuer = (name = 'ca', kind = 'ClusterIssuer', status = ready()) => ({
  apiVersion: 'cert-manager.io/v1',
  kind,
  metadata: kind === 'Issuer' ? { namespace: NAMESPACE, name } : { name },
  status,
});

export const certificate = (name, secretName, metadata = {}) => ({
  apiVersion: 'cert-manager.io/v1',
  kind: 'Certificate',
  metadata: { namespace: NAMESPACE, name, ...metadata },
  spec: { secretName, issuerRef: { name: 'ca' } },
});

export const ownedBy = ({ apiVersion, kind, metadata: { name, uid } }) => ({
  ownerReferences: [{ apiVersion, kind, name, uid, controller: true }],
});

export const route = (name, targets, kind = 'HTTPRoute') => ({
  apiVersion: 'gateway.networking.k8s.io/v1',
  kind,
  metadata: { namespace: NAMESPACE, name },
  spec: {
    parentRefs: targets.map((target) => {
      const [gatewayName, sectionName] = target.split('#');
      return { name: gatewayName, sectionName };
    }),
  },
});

export const listenerSet = (name, gatewayName, namespace = NAMESPACE) => ({
  apiVersion: 'gateway.networking.k8s.io/v1',
  kind: 'ListenerSet',
  metadata: { namespace, name },
  spec: { parentRef: { namespace: NAMESPACE, name: gatewayName }, listeners: [https('extra')] },
});
