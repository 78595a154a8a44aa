import type { Certificate, ClusterIssuer, Issuer } from '@keelson/api-cert-manager';
import {
  Gateway,
  type GatewayClass,
  type GRPCRoute,
  type HTTPRoute,
  type Listener,
  type ListenerSet,
} from '@keelson/api-gateway';
import type { TLSPolicy } from '@keelson/api-kuadrant';
import { groupOf, type KubeObject, type ObjectRef, type Stored } from '@keelson/kube';
import { locator, type Role, type TopologyNode } from '@keelson/topology';

interface NodeOf<T extends KubeObject> extends TopologyNode {
  readonly kind: T['kind'];
  readonly object: Stored<T>;
}

export interface ListenerNode extends TopologyNode {
  readonly kind: 'Listener';
  /** Its Gateway. */
  readonly object: Stored<Gateway>;
  readonly listener: Listener;
}

export type GatewayClassNode = NodeOf<GatewayClass>;
export type GatewayNode = NodeOf<Gateway>;
export type ListenerSetNode = NodeOf<ListenerSet>;
export type RouteNode = NodeOf<HTTPRoute> | NodeOf<GRPCRoute>;
export type PolicyNode = NodeOf<TLSPolicy>;
export type IssuerNode = NodeOf<Issuer> | NodeOf<ClusterIssuer>;
export type CertificateNode = NodeOf<Certificate>;

export type Node =
  | GatewayClassNode
  | GatewayNode
  | ListenerNode
  | ListenerSetNode
  | RouteNode
  | PolicyNode
  | IssuerNode
  | CertificateNode;

export type GraphObject = Node['object'];

const ROLES: Record<GraphObject['kind'], Role> = {
  GatewayClass: 'targetable',
  Gateway: 'targetable',
  HTTPRoute: 'targetable',
  GRPCRoute: 'targetable',
  TLSPolicy: 'policy',
  ListenerSet: 'object',
  Issuer: 'object',
  ClusterIssuer: 'object',
  Certificate: 'object',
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
  if (object.kind !== 'Gateway') return [node];
  const listeners = object.spec.listeners.map((listener): ListenerNode => ({
    id: idOf(Gateway, metadata, listener.name),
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

/** Oldest first, then by `namespace/name`: Gateway API's rule for rivals. */
export function bySeniority(a: Node, b: Node): number {
  const rank = ({ id, object }: Node): string => `${object.metadata.creationTimestamp} ${id}`;
  return rank(a) < rank(b) ? -1 : Number(rank(a) > rank(b));
}
