import { GATEWAY_GROUP, type Gateway, type RouteParentStatus } from '@keelson/api-gateway';
import {
  findCondition,
  keyOf,
  removeCondition,
  setCondition,
  type KubeObject,
  type StatusCondition,
} from '@keelson/kube';
import { gatewayListener, listenerRoute } from '../graph/links.ts';
import {
  bySeniority,
  type GatewayNode,
  type ListenerNode,
  type PolicyNode,
  type RouteNode,
} from '../graph/nodes.ts';
import { acceptanceOf, seniorPolicyOn, type Facts } from './acceptance.ts';

const AFFECTED = 'kuadrant.io/TLSPolicyAffected';
const CONTROLLER_NAME = 'kuadrant.io/policy-controller';

// Gateway API's caps. Past them the API server would refuse the whole status.
const MAX_CONDITIONS = 8;
const MAX_PARENTS = 32;

/** The Gateway's status with our condition, and only ours, brought up to date. */
export function gatewayStatus(facts: Facts, gateway: GatewayNode): Gateway['status'] {
  const { object } = gateway;
  const inherited = acceptedOn(facts, [gateway]);
  const listeners = facts.graph.children(gateway, gatewayListener);
  const conditions = marked(object.status?.conditions ?? [], inherited, object);
  // A listener's entry is for the Gateway's own controller to create.
  const entries = object.status?.listeners?.map((entry) => {
    const listener = listeners.find((each) => each.listener.name === entry.name);
    const policies = listener ? [...inherited, ...acceptedOn(facts, [listener])] : [];
    return { ...entry, conditions: marked(entry.conditions, policies, object) };
  });
  if (conditions.length === 0 && !object.status?.conditions && !entries) return object.status;
  return { ...object.status, conditions, ...(entries && { listeners: entries }) };
}

/**
 * The route's `status.parents`, with one entry of ours for each Gateway that has policies.
 * An entry for a Gateway outside `watches` is another installation's, and is left alone.
 */
export function routeParents(
  facts: Facts,
  route: RouteNode,
  watches: (namespace: string) => boolean,
): RouteParentStatus[] {
  const { object } = route;
  const unlisted = policiesByGateway(facts, route);

  const parents = (object.status?.parents ?? []).flatMap((entry) => {
    const { namespace = object.metadata.namespace, name } = entry.parentRef;
    if (entry.controllerName !== CONTROLLER_NAME || !watches(namespace)) return [entry];
    const key = keyOf({ namespace, name });
    const conditions = marked(entry.conditions ?? [], unlisted.get(key)?.policies ?? [], object);
    unlisted.delete(key);
    return conditions.length > 0 ? [{ ...entry, conditions }] : [];
  });

  for (const { gateway, policies } of unlisted.values()) {
    if (policies.length === 0 || parents.length >= MAX_PARENTS) continue;
    const { namespace, name } = gateway.object.metadata;
    parents.push({
      controllerName: CONTROLLER_NAME,
      parentRef: { group: GATEWAY_GROUP, kind: 'Gateway', namespace, name },
      conditions: marked([], policies, object),
    });
  }
  return parents;
}

function policiesByGateway(
  facts: Facts,
  route: RouteNode,
): Map<string, { gateway: GatewayNode; policies: PolicyNode[] }> {
  const listeners = facts.graph.parents(route, listenerRoute);
  const gateways = new Set(listeners.flatMap((each) => facts.graph.parents(each, gatewayListener)));
  return new Map(
    [...gateways].map((gateway) => {
      const its = listeners.filter(({ object }) => object === gateway.object);
      const policies = [...acceptedOn(facts, [gateway]), ...acceptedOn(facts, its)];
      return [keyOf(gateway.object), { gateway, policies }];
    }),
  );
}

function acceptedOn(facts: Facts, targets: readonly (GatewayNode | ListenerNode)[]): PolicyNode[] {
  return targets
    .flatMap((target) => seniorPolicyOn(facts.graph, target) ?? [])
    .filter((policy) => acceptanceOf(facts, policy).accepted)
    .sort(bySeniority);
}

function marked(
  conditions: StatusCondition[],
  policies: readonly PolicyNode[],
  carrier: KubeObject,
): StatusCondition[] {
  if (policies.length === 0) return removeCondition(conditions, AFFECTED);
  if (conditions.length >= MAX_CONDITIONS && !findCondition(conditions, AFFECTED))
    return conditions;
  return setCondition(conditions, {
    type: AFFECTED,
    status: 'True',
    reason: 'Accepted',
    message: `Object affected by TLSPolicy [${policies.map(({ object }) => keyOf(object)).join(' ')}]`,
    observedGeneration: carrier.metadata.generation,
  });
}
