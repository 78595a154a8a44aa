import { ClusterIssuer, Issuer, type Certificate } from '@keelson/api-cert-manager';
import { Gateway, ListenerSet, ReferenceGrant } from '@keelson/api-gateway';
import { ApiError, type Kind, type Loader, type ObjectRef, type Stored } from '@keelson/kube';
import type { RuntimeContext } from '@keelson/tasks';
import pMap from 'p-map';
import type { Facts } from '../decisions/facts.ts';
import { issuerKindOf } from '../decisions/issuer-ref.ts';
import { foreignSecretsOf, lacksHostname } from '../decisions/listener-secrets.ts';
import type { Policy } from '../policy-groups.ts';
import { applyChange } from './changes.ts';
import {
  gatewayListenerSet,
  grantListener,
  graphOf,
  listenerRoute,
  namespaceMember,
  policyIssuer,
  type Graph,
} from './links.ts';
import { idOf, isRoute, type Node } from './nodes.ts';
import type { Scope } from './scope.ts';

type Refreshable =
  Policy | Gateway | ListenerSet | ReferenceGrant | Issuer | ClusterIssuer | Certificate;

const READS_AT_ONCE = { concurrency: 8 };

/**
 * A private copy of a scope, parts of which can be read again from the API server. Each kind has a
 * watch of its own, so the shared graph can hold a mix that never existed in the cluster.
 */
export class Snapshot {
  readonly facts: Facts;
  readonly #graph: Graph;
  readonly #loader: Loader;
  readonly #context: RuntimeContext;

  constructor(source: Facts, scope: Scope | undefined, loader: Loader, context: RuntimeContext) {
    const nodes = new Set(scope?.nodes);
    for (const node of nodes) for (const input of inputsOf(source.graph, node)) nodes.add(input);
    this.#graph = graphOf(new Set([...nodes].map(({ object }) => object)));
    this.facts = { ...source, graph: this.#graph };
    this.#loader = loader;
    this.#context = context;
  }

  async refreshEach<T extends Refreshable>(kind: Kind<T>, refs: ObjectRef[]): Promise<void> {
    await pMap(refs, (ref) => this.#refresh(kind, ref), READS_AT_ONCE);
  }

  /** Reads a policy, then the target and the issuer that it names now, and the grants they need. */
  async refreshPolicy(kind: Kind<Policy>, ref: ObjectRef): Promise<Policy | undefined> {
    const policy = await this.#refresh(kind, ref);
    if (!policy?.spec) return policy;
    const { namespace } = policy.metadata;
    const { targetRef, issuerRef } = policy.spec;
    const target = { namespace, name: targetRef.name };
    const issuerKind = issuerKindOf(issuerRef);
    await Promise.all([
      targetRef.kind === 'ListenerSet' ? this.#refreshSet(target) : this.#refreshGateway(target),
      issuerKind === 'Issuer' && this.#refresh(Issuer, { namespace, name: issuerRef.name }),
      issuerKind === 'ClusterIssuer' && this.#refresh(ClusterIssuer, { name: issuerRef.name }),
    ]);
    await this.#refreshGrants();
    return policy;
  }

  /** Takes in every Gateway, set and policy of a namespace, those outside the scope too. */
  async refreshNamespace(namespace: string): Promise<void> {
    const kinds = [Gateway, ListenerSet, ...this.facts.groups.map(({ kind }) => kind)];
    await Promise.all(kinds.map((kind) => this.#list<Refreshable>(kind, namespace)));
  }

  async #refreshGateway(ref: ObjectRef): Promise<void> {
    await this.#refresh(Gateway, ref);
    const gateway = this.#graph.get(idOf(Gateway, ref));
    if (gateway?.kind !== 'Gateway' || !gateway.object.spec.allowedListeners) return;
    const sets = this.#graph.children(gateway, gatewayListenerSet);
    await this.refreshEach(
      ListenerSet,
      sets.map(({ object }) => object.metadata),
    );
  }

  async #refreshSet(ref: ObjectRef): Promise<void> {
    const set = await this.#refresh(ListenerSet, ref);
    if (!set) return;
    const { namespace = set.metadata.namespace, name } = set.spec.parentRef;
    if (this.facts.watches(namespace)) await this.#refresh(Gateway, { namespace, name });
  }

  async #refreshGrants(): Promise<void> {
    const nodes = this.#graph.all.items();
    const secrets = nodes.flatMap((node) =>
      node.kind === 'Listener' ? foreignSecretsOf(node) : [],
    );
    const namespaces = [...new Set(secrets.map(({ namespace }) => namespace))];
    for (const { id, kind } of nodes) if (kind === 'ReferenceGrant') this.#graph.delete(id);
    await pMap(
      namespaces.filter(this.facts.watches),
      (namespace) => this.#list(ReferenceGrant, namespace),
      READS_AT_ONCE,
    );
  }

  async #refresh<T extends Refreshable>(
    kind: Kind<T>,
    ref: ObjectRef,
  ): Promise<Stored<T> | undefined> {
    const live = await this.#loader.live.get(kind, ref, this.#context).catch(ifOptional(kind));
    applyChange(this.#graph, this.#graph.get(idOf(kind, ref))?.object, live);
    return live;
  }

  async #list<T extends Refreshable>(kind: Kind<T>, namespace: string): Promise<void> {
    const read = this.#loader.live.list(kind, { namespace }, this.#context);
    for (const live of (await read.catch(ifOptional(kind))) ?? []) {
      applyChange(this.#graph, this.#graph.get(idOf(live, live.metadata))?.object, live);
    }
  }
}

/** What a decision about the node reads outside its scope. */
function inputsOf(graph: Graph, node: Node): Node[] {
  if (node.kind === 'TLSPolicy') return graph.children(node, policyIssuer);
  if (node.kind === 'ListenerSet' || isRoute(node)) return graph.parents(node, namespaceMember);
  if (node.kind !== 'Listener') return [];
  const routes = lacksHostname(node) ? graph.children(node, listenerRoute) : [];
  return [...graph.parents(node, grantListener), ...routes];
}

/** Gateway API may be installed without these two kinds, and then has none of them. */
function ifOptional({ kind }: Kind): (error: unknown) => undefined {
  return (error) => {
    const isOptional = kind === ListenerSet.kind || kind === ReferenceGrant.kind;
    if (isOptional && error instanceof ApiError && error.missingKind) return undefined;
    throw error;
  };
}
