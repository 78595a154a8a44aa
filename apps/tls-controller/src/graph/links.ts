import { ClusterIssuer, Issuer } from '@keelson/api-cert-manager';
import { Gateway, GATEWAY_GROUP, GatewayClass, type ObjectReference } from '@keelson/api-gateway';
import { keyOf } from '@keelson/kube';
import { link, Topology } from '@keelson/topology';
import { hashedName, plainName } from '../decisions/certificate-name.ts';
import { issuerKindOf } from '../decisions/issuer-ref.ts';
import { secretsOf } from '../decisions/listener-secrets.ts';
import {
  idOf,
  nodesOf,
  type CertificateNode,
  type GatewayClassNode,
  type GatewayNode,
  type GraphObject,
  type IssuerNode,
  type ListenerNode,
  type ListenerSetNode,
  type Node,
  type PolicyNode,
  type RouteNode,
} from './nodes.ts';

export type Graph = Topology<Node>;

const classGateway = link<GatewayClassNode, GatewayNode>(
  { kinds: ['GatewayClass'] },
  {
    kinds: ['Gateway'],
    keys: ({ object }) => [idOf(GatewayClass, { name: object.spec.gatewayClassName })],
  },
);

export const gatewayListener = link<GatewayNode, ListenerNode>(
  { kinds: ['Gateway'] },
  { kinds: ['Listener'], keys: ({ object }) => [idOf(Gateway, object.metadata)] },
);

export const gatewayListenerSet = link<GatewayNode, ListenerSetNode>(
  { kinds: ['Gateway'] },
  {
    kinds: ['ListenerSet'],
    keys: ({ object }) => parentIds(object.metadata.namespace, object.spec.parentRef),
  },
);

/** A route hangs off the listener that it names, and otherwise off all of the Gateway's. */
export const listenerRoute = link<ListenerNode, RouteNode>(
  { kinds: ['Listener'], keys: ({ id, object }) => [id, idOf(Gateway, object.metadata)] },
  {
    kinds: ['HTTPRoute', 'GRPCRoute'],
    keys: ({ object: { metadata, spec } }) =>
      (spec.parentRefs ?? []).flatMap((ref) => parentIds(metadata.namespace, ref, ref.sectionName)),
  },
);

export const policyTarget = link<PolicyNode, GatewayNode | ListenerNode>(
  {
    kinds: ['TLSPolicy'],
    keys: ({ object: { metadata, spec } }) =>
      spec ? parentIds(metadata.namespace, spec.targetRef, spec.targetRef.sectionName) : [],
  },
  { kinds: ['Gateway', 'Listener'] },
);

export const policyIssuer = link<PolicyNode, IssuerNode>(
  {
    kinds: ['TLSPolicy'],
    keys: ({ object: { metadata, spec } }) => {
      if (!spec) return [];
      const { name } = spec.issuerRef;
      const kind = issuerKindOf(spec.issuerRef);
      if (kind === 'ClusterIssuer') return [idOf(ClusterIssuer, { name })];
      return kind === 'Issuer' ? [idOf(Issuer, { namespace: metadata.namespace, name })] : [];
    },
  },
  { kinds: ['Issuer', 'ClusterIssuer'] },
);

/** A Certificate belongs to the listeners that use its Secret, whatever it is called. */
export const listenerCertificate = link<ListenerNode, CertificateNode>(
  { kinds: ['Listener'], keys: (node) => inNamespaceOf(node, secretsOf(node).names) },
  { kinds: ['Certificate'], keys: (node) => inNamespaceOf(node, [node.object.spec.secretName]) },
);

/** Certificates that have a name which the listener might need for a new one. */
export const listenerNamesake = link<ListenerNode, CertificateNode>(
  {
    kinds: ['Listener'],
    keys: (node) => {
      const hashed = secretsOf(node).names.map((secret) => hashedName(node, secret));
      return hashed.length > 0 ? inNamespaceOf(node, [plainName(node), ...hashed]) : [];
    },
  },
  { kinds: ['Certificate'], keys: ({ object }) => [keyOf(object)] },
);

export const LINKS = [
  classGateway,
  gatewayListener,
  gatewayListenerSet,
  listenerRoute,
  policyTarget,
  policyIssuer,
  listenerCertificate,
  listenerNamesake,
];

export function graphOf(objects: Iterable<GraphObject> = [], links = LINKS): Graph {
  const graph = new Topology<Node>(links);
  for (const node of [...objects].flatMap(nodesOf)) graph.set(node);
  return graph;
}

/** Empty when the reference is to something other than a Gateway, such as a mesh's Service. */
function parentIds(ownNamespace: string, ref: ObjectReference, section?: string): string[] {
  const { group = GATEWAY_GROUP, kind = 'Gateway', namespace = ownNamespace, name } = ref;
  if (group !== GATEWAY_GROUP || kind !== 'Gateway') return [];
  return [idOf(Gateway, { namespace, name }, section)];
}

function inNamespaceOf({ object }: Node, names: readonly string[]): string[] {
  return names.map((name) => keyOf({ namespace: object.metadata.namespace, name }));
}
