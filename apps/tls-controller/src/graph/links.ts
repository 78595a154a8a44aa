import { ClusterIssuer, Issuer } from '@keelson/api-cert-manager';
import { Namespace } from '@keelson/api-core';
import { Gateway, GATEWAY_GROUP, GatewayClass, type ObjectReference } from '@keelson/api-gateway';
import { keyOf } from '@keelson/kube';
import { link, Topology } from '@keelson/topology';
import { hashedName, plainName } from '../decisions/certificate-name.ts';
import { issuerKindOf } from '../decisions/issuer-ref.ts';
import { foreignSecretsOf, isSecretRef, secretsOf } from '../decisions/listener-secrets.ts';
import {
  idOf,
  nodesOf,
  type CertificateNode,
  type GatewayClassNode,
  type GatewayNode,
  type GrantNode,
  type GraphObject,
  type IssuerNode,
  type ListenerNode,
  type ListenerSetNode,
  type NamespaceNode,
  type Node,
  type ParentNode,
  type PolicyNode,
  type RouteNode,
  type TargetNode,
} from './nodes.ts';

export type Graph = Topology<Node>;

const classGateway = link<GatewayClassNode, GatewayNode>(
  { kinds: ['GatewayClass'] },
  {
    kinds: ['Gateway'],
    keys: ({ object }) => [idOf(GatewayClass, { name: object.spec.gatewayClassName })],
  },
);

export const parentListener = link<ParentNode, ListenerNode>(
  { kinds: ['Gateway', 'ListenerSet'] },
  { kinds: ['Listener'], keys: ({ object }) => [idOf(object, object.metadata)] },
);

/** Whether or not the Gateway allows the set. */
export const gatewayListenerSet = link<GatewayNode, ListenerSetNode>(
  { kinds: ['Gateway'] },
  {
    kinds: ['ListenerSet'],
    keys: ({ object }) => parentIds(object.metadata.namespace, object.spec.parentRef),
  },
);

/** A route hangs off the listener that it names, and otherwise off all of its parent's. */
export const listenerRoute = link<ListenerNode, RouteNode>(
  { kinds: ['Listener'], keys: ({ id, object }) => [id, idOf(object, object.metadata)] },
  {
    kinds: ['HTTPRoute', 'GRPCRoute'],
    keys: ({ object: { metadata, spec } }) =>
      (spec.parentRefs ?? []).flatMap((ref) => parentIds(metadata.namespace, ref, ref.sectionName)),
  },
);

export const policyTarget = link<PolicyNode, TargetNode>(
  {
    kinds: ['TLSPolicy'],
    keys: ({ object: { metadata, spec } }) =>
      spec ? parentIds(metadata.namespace, spec.targetRef, spec.targetRef.sectionName) : [],
  },
  { kinds: ['Gateway', 'ListenerSet', 'Listener'] },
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
  { kinds: ['Listener'], keys: (node) => secretsOf(node).map(keyOf) },
  {
    kinds: ['Certificate'],
    keys: ({ object: { metadata, spec } }) => [
      keyOf({ namespace: metadata.namespace, name: spec.secretName }),
    ],
  },
);

/** Certificates that have a name which the listener might need for a new one. */
export const listenerNamesake = link<ListenerNode, CertificateNode>(
  {
    kinds: ['Listener'],
    keys: (node) =>
      secretsOf(node).flatMap(({ namespace, name: secret }) =>
        [plainName(node), hashedName(node, secret)].map((name) => keyOf({ namespace, name })),
      ),
  },
  { kinds: ['Certificate'], keys: ({ object }) => [keyOf(object)] },
);

/** Grants that may open a Secret of a listener: to it, or to a policy beside it or its Gateway. */
export const grantListener = link<GrantNode, ListenerNode>(
  {
    kinds: ['ReferenceGrant'],
    keys: ({ object: { metadata, spec } }) =>
      spec.from.flatMap((from) =>
        spec.to
          .filter(isSecretRef)
          .map(({ name }) => grantKey(from.namespace, metadata.namespace, name)),
      ),
  },
  {
    kinds: ['Listener'],
    keys: (node) => {
      const { metadata, spec } = node.object;
      const above = 'parentRef' in spec ? (spec.parentRef.namespace ?? []) : [];
      return foreignSecretsOf(node).flatMap(({ namespace, name }) =>
        [metadata.namespace, above]
          .flat()
          .flatMap((from) => [grantKey(from, namespace, name), grantKey(from, namespace)]),
      );
    },
  },
);

/** What a selector of namespaces may let in. */
export const namespaceMember = link<NamespaceNode, ListenerSetNode | RouteNode>(
  { kinds: ['Namespace'] },
  {
    kinds: ['ListenerSet', 'HTTPRoute', 'GRPCRoute'],
    keys: ({ object }) => [idOf(Namespace, { name: object.metadata.namespace })],
  },
);

export const LINKS = [
  classGateway,
  parentListener,
  gatewayListenerSet,
  listenerRoute,
  policyTarget,
  policyIssuer,
  listenerCertificate,
  listenerNamesake,
  grantListener,
  namespaceMember,
];

export function graphOf(objects: Iterable<GraphObject> = [], links = LINKS): Graph {
  const graph = new Topology<Node>(links);
  for (const node of [...objects].flatMap(nodesOf)) graph.set(node);
  return graph;
}

/** Empty when the reference is to something that has no listeners, such as a mesh's Service. */
export function parentIds(ownNamespace: string, ref: ObjectReference, section?: string): string[] {
  const { group = GATEWAY_GROUP, kind = 'Gateway', namespace = ownNamespace, name } = ref;
  if (group !== GATEWAY_GROUP || (kind !== 'Gateway' && kind !== 'ListenerSet')) return [];
  return [idOf({ apiVersion: Gateway.apiVersion, kind }, { namespace, name }, section)];
}

function grantKey(from: string, namespace: string, secret = '*'): string {
  return `${from} ${namespace}/${secret}`;
}
