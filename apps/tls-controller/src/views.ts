import { Certificate, ClusterIssuer, Issuer } from '@keelson/api-cert-manager';
import { Gateway, GRPCRoute, HTTPRoute, ListenerSet } from '@keelson/api-gateway';
import { TLSPolicy } from '@keelson/api-kuadrant';
import { defineView, type KubeObject, type Stored } from '@keelson/kube';

/** Leaves out annotations, where `kubectl apply` keeps a second copy of the whole object. */
function lean<T extends KubeObject>(object: Stored<T>): Stored<T> {
  return { ...object, metadata: { ...object.metadata, annotations: undefined } };
}

function withoutRules<T extends HTTPRoute | GRPCRoute>(route: Stored<T>): Stored<T> {
  return Object.assign(lean<T>(route), { spec: { parentRefs: route.spec.parentRefs } });
}

const optional = true;

export const policies = defineView({ kind: TLSPolicy, transform: lean<TLSPolicy> });

export const gateways = defineView({ kind: Gateway, optional, transform: lean<Gateway> });
export const listenerSets = defineView({
  kind: ListenerSet,
  optional,
  transform: lean<ListenerSet>,
});
export const httpRoutes = defineView({
  kind: HTTPRoute,
  optional,
  transform: withoutRules<HTTPRoute>,
});
export const grpcRoutes = defineView({
  kind: GRPCRoute,
  optional,
  transform: withoutRules<GRPCRoute>,
});

export const issuers = defineView({ kind: Issuer, optional, transform: lean<Issuer> });
export const clusterIssuers = defineView({
  kind: ClusterIssuer,
  optional,
  transform: lean<ClusterIssuer>,
});

/** Other people's too, since they can clash with ours; and whole, since an update sends it back. */
export const certificates = defineView({ kind: Certificate, optional });
