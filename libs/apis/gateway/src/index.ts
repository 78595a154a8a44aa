import type {
  Kind,
  KubeObject,
  LabelSelector,
  NamespacedObject,
  StatusCondition,
} from '@keelson/kube';

export const GATEWAY_GROUP = 'gateway.networking.k8s.io';

const apiVersion = `${GATEWAY_GROUP}/v1` as const;

export interface GatewayClass extends KubeObject {
  apiVersion: typeof apiVersion;
  kind: 'GatewayClass';
  spec: { controllerName: string };
  status?: { conditions?: StatusCondition[] };
}

export const GatewayClass: Kind<GatewayClass> = {
  apiVersion,
  kind: 'GatewayClass',
  plural: 'gatewayclasses',
  namespaced: false,
};

/** A reference whose namespace defaults to that of the object that holds it. */
export interface ObjectReference {
  group?: string;
  kind?: string;
  namespace?: string;
  name: string;
}

/** Whose objects may attach to something. */
export interface AllowedNamespaces {
  from?: 'All' | 'Selector' | 'Same' | 'None';
  selector?: LabelSelector;
}

export interface Listener {
  name: string;
  port: number;
  protocol: string;
  hostname?: string;
  tls?: { mode?: 'Terminate' | 'Passthrough'; certificateRefs?: ObjectReference[] };
  /** The default is every kind of route that suits the protocol, from the same namespace. */
  allowedRoutes?: { namespaces?: AllowedNamespaces; kinds?: { group?: string; kind: string }[] };
}

interface ListenerStatus {
  name: string;
  attachedRoutes: number;
  conditions: StatusCondition[];
}

export interface Gateway extends NamespacedObject {
  apiVersion: typeof apiVersion;
  kind: 'Gateway';
  spec: {
    gatewayClassName: string;
    listeners: Listener[];
    /** Whose ListenerSets may attach. The default is nobody's. */
    allowedListeners?: { namespaces?: AllowedNamespaces };
  };
  status?: { conditions?: StatusCondition[]; listeners?: ListenerStatus[] };
}

export const Gateway: Kind<Gateway> = {
  apiVersion,
  kind: 'Gateway',
  plural: 'gateways',
  namespaced: true,
};

export interface ListenerSet extends NamespacedObject {
  apiVersion: typeof apiVersion;
  kind: 'ListenerSet';
  spec: { parentRef: ObjectReference; listeners: Listener[] };
  status?: Gateway['status'];
}

export const ListenerSet: Kind<ListenerSet> = {
  apiVersion,
  kind: 'ListenerSet',
  plural: 'listenersets',
  namespaced: true,
};

/** Group and kind default to those of a Gateway. */
interface ParentReference extends ObjectReference {
  sectionName?: string;
  port?: number;
}

export interface RouteParentStatus {
  parentRef: ParentReference;
  controllerName: string;
  conditions?: StatusCondition[];
}

interface Route<Name extends string> extends NamespacedObject {
  apiVersion: typeof apiVersion;
  kind: Name;
  spec: { parentRefs?: ParentReference[]; hostnames?: string[] };
  status?: { parents?: RouteParentStatus[] };
}

export type HTTPRoute = Route<'HTTPRoute'>;

export const HTTPRoute: Kind<HTTPRoute> = {
  apiVersion,
  kind: 'HTTPRoute',
  plural: 'httproutes',
  namespaced: true,
};

export type GRPCRoute = Route<'GRPCRoute'>;

export const GRPCRoute: Kind<GRPCRoute> = {
  apiVersion,
  kind: 'GRPCRoute',
  plural: 'grpcroutes',
  namespaced: true,
};

export interface ReferenceGrant extends NamespacedObject {
  apiVersion: `${typeof GATEWAY_GROUP}/v1beta1`;
  kind: 'ReferenceGrant';
  spec: {
    from: { group: string; kind: string; namespace: string }[];
    /** An entry without a name stands for every object of its kind. */
    to: { group: string; kind: string; name?: string }[];
  };
}

/** Older releases of Gateway API serve no `v1` of it. */
export const ReferenceGrant: Kind<ReferenceGrant> = {
  apiVersion: `${GATEWAY_GROUP}/v1beta1`,
  kind: 'ReferenceGrant',
  plural: 'referencegrants',
  namespaced: true,
};
