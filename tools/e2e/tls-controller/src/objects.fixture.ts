const GATEWAY_API = 'gateway.networking.k8s.io';

export const KUADRANT_LABELS = {
  app: 'kuadrant',
  'app.kubernetes.io/component': 'kuadrant',
  'app.kubernetes.io/instance': 'kuadrant',
  'app.kubernetes.io/managed-by': 'kuadrant-operator',
  'app.kubernetes.io/name': 'kuadrant',
  'app.kubernetes.io/part-of': 'kuadrant',
};

export function https(name, secrets = [`${name}-tls`], hostname = `${name}.example.com`) {
  const certificateRefs = secrets.map((ref) => (typeof ref === 'string' ? { name: ref } : ref));
  return {
    name,
    hostname,
    port: 443,
    protocol: 'HTTPS',
    tls: { mode: 'Terminate', certificateRefs },
  };
}

export const http = (name) => ({ name, port: 80, protocol: 'HTTP' });

export const gateway = (name, listeners, spec = {}) => ({
  apiVersion: `${GATEWAY_API}/v1`,
  kind: 'Gateway',
  metadata: { name },
  spec: { gatewayClassName: 'example', listeners, ...spec },
});

/** From `gateway` or `gateway#listener`. A name that starts with `set` is a ListenerSet's. */
function refTo(target) {
  const [name, sectionName] = target.split('#');
  const kind = name.startsWith('set') ? 'ListenerSet' : 'Gateway';
  return { group: GATEWAY_API, kind, name, sectionName };
}

export const policy = (name, target, spec = {}) => ({
  apiVersion: 'kuadrant.io/v1',
  kind: 'TLSPolicy',
  metadata: { name },
  spec: { targetRef: refTo(target), issuerRef: { kind: 'Issuer', name: 'ca' }, ...spec },
});

export const using = (name, kind = 'Issuer') => ({ issuerRef: { kind, name } });

export const issuer = (name, kind = 'Issuer', spec = { selfSigned: {} }) => ({
  apiVersion: 'cert-manager.io/v1',
  kind,
  metadata: { name },
  spec,
});

export const route = (name, target, kind = 'HTTPRoute') => ({
  apiVersion: `${GATEWAY_API}/v1`,
  kind,
  metadata: { name },
  spec: { parentRefs: [refTo(target)] },
});

/** An HTTPRoute for one hostname, attached to the Gateway `gw` of a namespace. */
export const routeFor = (hostname, namespace) => ({
  ...route(hostname, 'gw'),
  spec: { parentRefs: [{ ...refTo('gw'), namespace }], hostnames: [hostname] },
});

/** Who needs a grant for a policy of this namespace to fill its Gateway's Secret elsewhere. */
export const granteesIn = (namespace) => [
  { group: GATEWAY_API, kind: 'Gateway', namespace },
  { group: 'kuadrant.io', kind: 'TLSPolicy', namespace },
];

export const grant = (name, ...from) => ({
  apiVersion: `${GATEWAY_API}/v1beta1`,
  kind: 'ReferenceGrant',
  metadata: { name },
  spec: { from, to: [{ group: '', kind: 'Secret' }] },
});

export const listenerSet = (name, target, namespace) => ({
  apiVersion: `${GATEWAY_API}/v1`,
  kind: 'ListenerSet',
  metadata: { name },
  spec: { parentRef: { ...refTo(target), namespace }, listeners: [https('extra')] },
});

export const certificate = (name, secretName, metadata = {}) => ({
  apiVersion: 'cert-manager.io/v1',
  kind: 'Certificate',
  metadata: { name, ...metadata },
  spec: { secretName, dnsNames: ['theirs.example.com'], issuerRef: { name: 'ca' } },
});

export const ownerReferenceTo = ({ apiVersion, kind, metadata: { name, uid } }) => ({
  apiVersion,
  kind,
  name,
  uid,
  controller: true,
  blockOwnerDeletion: true,
});

/** The Certificate that Kuadrant makes for a listener. */
export const kuadrantCertificate = (owner, gatewayName, listener, spec = {}) => ({
  apiVersion: 'cert-manager.io/v1',
  kind: 'Certificate',
  metadata: {
    name: `${gatewayName}-${listener.name}`,
    labels: KUADRANT_LABELS,
    ownerReferences: [ownerReferenceTo(owner)],
  },
  spec: {
    dnsNames: [listener.hostname],
    secretName: listener.tls.certificateRefs[0].name,
    issuerRef: owner.spec.issuerRef,
    usages: ['digital signature', 'key encipherment'],
    ...spec,
  },
});

export const condition = (type) => ({
  type,
  status: 'True',
  reason: type,
  message: '',
  lastTransitionTime: '2026-01-01T00:00:00Z',
});
