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

const kindOf = (name) => (name.startsWith('set') ? 'ListenerSet' : 'Gateway');

/** The target is `gateway` or `gateway#listener`. A name that starts with `set` is a ListenerSet's. */
export function policy(name, target, spec = {}) {
  const [gatewayName, sectionName] = target.split('#');
  return {
    apiVersion: 'kuadrant.io/v1',
    kind: 'TLSPolicy',
    metadata: { namespace: NAMESPACE, name },
    spec: {
      targetRef: {
        group: 'gateway.networking.k8s.io',
        kind: kindOf(gatewayName),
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
      return { kind: kindOf(gatewayName), namespace: NAMESPACE, name: gatewayName, sectionName };
    }),
  },
});

export const listenerSet = (
  name,
  gatewayName,
  namespace = NAMESPACE,
  listeners = [https('extra')],
) => ({
  apiVersion: 'gateway.networking.k8s.io/v1',
  kind: 'ListenerSet',
  metadata: { namespace, name },
  spec: { parentRef: { namespace: NAMESPACE, name: gatewayName }, listeners },
});

export const within = (namespace, object) => ({
  ...object,
  metadata: { ...object.metadata, namespace },
});

export const keelsons = (object) => ({ ...object, apiVersion: 'keelson.dev/v1alpha1' });

export const namespace = (name, labels) => ({
  apiVersion: 'v1',
  kind: 'Namespace',
  metadata: { name, labels },
});

export const allowing = (from, selector) => ({
  allowedListeners: { namespaces: { from, selector } },
});

export const FROM_GATEWAY = {
  group: 'gateway.networking.k8s.io',
  kind: 'Gateway',
  namespace: NAMESPACE,
};
export const FROM_POLICY = { group: 'kuadrant.io', kind: 'TLSPolicy', namespace: NAMESPACE };

/** In the namespace `vault`. */
export const grant = (from = [FROM_GATEWAY, FROM_POLICY], to = {}, name = 'grant') => ({
  apiVersion: 'gateway.networking.k8s.io/v1beta1',
  kind: 'ReferenceGrant',
  metadata: { namespace: 'vault', name },
  spec: { from, to: [{ group: '', kind: 'Secret', ...to }] },
});

/** A route for some hostnames, named after the first. */
export function routeFor(hostnames, parentRef = {}, kind = 'HTTPRoute') {
  const plain = route([hostnames].flat()[0], ['gw'], kind);
  const parentRefs = [{ ...plain.spec.parentRefs[0], ...parentRef }];
  return { ...plain, spec: { parentRefs, hostnames: [hostnames].flat() } };
}
