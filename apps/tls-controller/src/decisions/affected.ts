import { GATEWAY_GROUP, type RouteParentStatus } from '@keelson/api-gateway';
import {
  findCondition,
  keyOf,
  removeCondition,
  setCondition,
  type StatusCondition,
} from '@keelson/kube';
import { listenerRoute, parentIds, parentListener, policyTarget } from '../graph/links.ts';
import {
  bySeniority,
  isRoute,
  type ListenerNode,
  type ParentNode,
  type PolicyNode,
  type RouteNode,
  type TargetNode,
} from '../graph/nodes.ts';
import { policyGroupOf, type PolicyGroup } from '../policy-groups.ts';
import { acceptanceOf, seniorPolicyOn } from './acceptance.ts';
import { policiesOver } from './effective-policy.ts';
import type { Facts } from './facts.ts';

/** Someone else's object, whose status we mark with the policies that affect it. */
export type Markable = ParentNode | RouteNode;
export type MarkedStatus = ParentNode['object']['status'] & RouteNode['object']['status'];

/** A policy's condition for when another writer keeps removing the mark from its target. */
export const MARK_CONTESTED = 'MarkContested';

// Gateway API's caps. Past them the API server would refuse the whole status.
const MAX_CONDITIONS = 8;
const MAX_PARENTS = 32;

/** The accepted policies over a parent and some of its listeners, from the outside in. */
type Policies = (parent: ParentNode, listeners: readonly ListenerNode[]) => PolicyNode[];

export interface Marking {
  readonly node: Markable;
  /** The object's status with our conditions, and only ours, brought up to date. */
  readonly marked: MarkedStatus | undefined;
  readonly unmarked: MarkedStatus | undefined;
  /** The policies that name this very object, or one of its listeners. */
  readonly policies: readonly PolicyNode[];
}

export function markingOf(facts: Facts, node: Markable): Marking {
  const { graph } = facts;
  const own = (target: TargetNode): PolicyNode | [] => seniorPolicyOn(graph, target) ?? [];
  const accepted: Policies = (parent, listeners) =>
    [...policiesOver(graph, parent).reverse(), ...listeners.flatMap(own).sort(bySeniority)].filter(
      (policy) => acceptanceOf(facts, policy).accepted,
    );
  const targets = isRoute(node) ? [] : [node, ...graph.children(node, parentListener)];
  return {
    node,
    marked: statusWith(facts, node, accepted),
    unmarked: statusWith(facts, node, () => []),
    policies: targets.flatMap((target) => graph.parents(target, policyTarget)),
  };
}

function statusWith(facts: Facts, node: Markable, policies: Policies): MarkedStatus | undefined {
  if (!isRoute(node)) return parentStatus(facts, node, policies);
  const { status } = node.object;
  const parents = facts.groups.reduce(
    (entries, group) => routeParents(facts, { group, route: node, entries }, policies),
    status?.parents ?? [],
  );
  return parents.length === 0 && !status?.parents ? status : { ...status, parents };
}

function parentStatus(
  facts: Facts,
  node: ParentNode,
  policies: Policies,
): MarkedStatus | undefined {
  const { status } = node.object;
  const mark = (conditions: StatusCondition[], over: PolicyNode[]): StatusCondition[] =>
    facts.groups.reduce((each, group) => marked(each, group, over, node), conditions);
  const listeners = facts.graph.children(node, parentListener);
  const conditions = mark(status?.conditions ?? [], policies(node, []));
  // A listener's entry is for the Gateway's own controller to create.
  const entries = status?.listeners?.map((entry) => {
    const listener = listeners.find((each) => each.listener.name === entry.name);
    return {
      ...entry,
      conditions: mark(entry.conditions, listener ? policies(node, [listener]) : []),
    };
  });
  if (conditions.length === 0 && !status?.conditions && !entries) return status;
  return { ...status, conditions, ...(entries && { listeners: entries }) };
}

/**
 * The route's `status.parents`, with one entry of the group's for each parent that has its policies.
 * An entry for a parent in a namespace that we do not watch is another installation's.
 */
function routeParents(
  { graph, watches }: Facts,
  { group, route, entries }: { group: PolicyGroup; route: RouteNode; entries: RouteParentStatus[] },
  policies: Policies,
): RouteParentStatus[] {
  const { controllerName } = group;
  const listeners = graph.parents(route, listenerRoute);
  const unlisted = new Map(
    listeners.flatMap((each) => graph.parents(each, parentListener)).map((each) => [each.id, each]),
  );
  const over = (parent: ParentNode): PolicyNode[] =>
    policies(
      parent,
      listeners.filter(({ object }) => object === parent.object),
    );

  const parents = entries.flatMap((entry) => {
    const { namespace = route.object.metadata.namespace } = entry.parentRef;
    if (entry.controllerName !== controllerName || !watches(namespace)) return [entry];
    const [id = ''] = parentIds(namespace, entry.parentRef);
    const parent = unlisted.get(id);
    unlisted.delete(id);
    const conditions = marked(entry.conditions ?? [], group, parent ? over(parent) : [], route);
    return conditions.length > 0 ? [{ ...entry, conditions }] : [];
  });

  for (const parent of unlisted.values()) {
    const conditions = marked([], group, over(parent), route);
    if (conditions.length === 0 || parents.length >= MAX_PARENTS) continue;
    const { namespace, name } = parent.object.metadata;
    const parentRef = { group: GATEWAY_GROUP, kind: parent.kind, namespace, name };
    parents.push({ controllerName, parentRef, conditions });
  }
  return parents;
}

function marked(
  conditions: StatusCondition[],
  group: PolicyGroup,
  policies: readonly PolicyNode[],
  carrier: Markable,
): StatusCondition[] {
  const type = group.affected;
  const names = policies
    .filter(({ object }) => policyGroupOf(object) === group)
    .map(({ object }) => keyOf(object));
  if (names.length === 0) return removeCondition(conditions, type);
  if (conditions.length >= MAX_CONDITIONS && !findCondition(conditions, type)) return conditions;
  return setCondition(conditions, {
    type,
    status: 'True',
    reason: 'Accepted',
    message: `Object affected by TLSPolicy [${names.join(' ')}]`,
    observedGeneration: carrier.object.metadata.generation,
  });
}
