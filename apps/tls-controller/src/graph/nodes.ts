import type { Certificate, ClusterIssuer, Issuer } from '@keelson/api-cert-manager';
import type { Namespace } from '@keelson/api-core';
import type {
  Gateway,
  GatewayClass,
  GRPCRoute,
  HTTPRoute,
  Listener,
  ListenerSet,
  ReferenceGrant,
} from '@keelson/api-gateway';
import { groupOf, type KubeObject, type ObjectRef, type Stored } from '@keelson/kube';
import { locator, type Role, type TopologyNode } from '@keelson/topology';
import type { Policy } from '../policy-groups.ts';

interface NodeOf<T extends KubeObject> extends TopologyNode {
  readonly kind: T['kind'];
  readonly object: Stored<T>;
}

export interface ListenerNode extends TopologyNode {
  readonly kind: 'Listener';
  /** What it is a part of. */
  readonly object: Stored<Gateway | ListenerSet>;
  readonly listener: Listener;
}

export type GatewayClassNode = NodeOf<GatewayClass>;
export type GatewayNode = NodeOf<Gateway>;
export type ListenerSetNode = NodeOf<ListenerSet>;
/** What has listeners, and what a route names in its `parentRefs`. */
export type ParentNode = GatewayNode | ListenerSetNode;
export type TargetNode = ParentNode | ListenerNode;
export type RouteNode = NodeOf<HTTPRoute> | NodeOf<GRPCRoute>;
export type PolicyNode = NodeOf<Policy>;
export type IssuerNode = NodeOf<Issuer> | NodeOf<ClusterIssuer>;
export type CertificateNode = NodeOf<Certificate>;
export type GrantNode = NodeOf<ReferenceGrant>;
export type NamespaceNode = NodeOf<Namespace>;

export type Node =
  | GatewayClassNode
  | TargetNode
  | RouteNode
  | PolicyNode
  | IssuerNode
  | CertificateNode
  | GrantNode
  | NamespaceNode;

export type GraphObject = Node['object'];

const ROLES: Record<GraphObject['kind'], Role> = {
  GatewayClass: 'targetable',
  Gateway: 'targetable',
  ListenerSet: 'targetable',
  HTTPRoute: 'targetable',
  GRPCRoute: 'targetable',
  TLSPolicy: 'policy',
  Issuer: 'object',
  ClusterIssuer: 'object',
  Certificate: 'object',
  ReferenceGrant: 'object',
  Namespace: 'object',
};

export function idOf(
  { apiVersion, kind }: { apiVersion: string; kind: string },
  { namespace, name }: ObjectRef,
  section?: string,
): string {
  return locator({ group: groupOf(apiVersion), kind, namespace, name, section });
}

/** An object's own node, then those of its parts. */
export function nodesOf(object: GraphObject): Node[] {
  // The one place where a policy that is being deleted drops out: no decision ever meets it.
  if (object.kind === 'TLSPolicy' && object.metadata.deletionTimestamp) return [];

  const { kind, metadata } = object;
  const node = { id: idOf(object, metadata), kind, role: ROLES[kind], object } as Node;
  if (object.kind !== 'Gateway' && object.kind !== 'ListenerSet') return [node];
  const listeners = object.spec.listeners.map((listener): ListenerNode => ({
    id: idOf(object, metadata, listener.name),
    kind: 'Listener',
    role: 'targetable',
    object,
    listener,
  }));
  return [node, ...listeners];
}

export function isRoute(node: Node): node is RouteNode {
  return node.kind === 'HTTPRoute' || node.kind === 'GRPCRoute';
}

export function isParent(node: Node): node is ParentNode {
  return node.kind === 'Gateway' || node.kind === 'ListenerSet';
}

/** Oldest first, then by `namespace/name`: Gateway API's rule for rivals. */
export function bySeniority(a: Node, b: Node): number {
  const rank = ({ id, object }: Node): string => `${object.metadata.creationTimestamp} ${id}`;
  return rank(a) < rank(b) ? -1 : Number(rank(a) > rank(b));
}
