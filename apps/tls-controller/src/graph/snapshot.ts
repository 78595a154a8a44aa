import { ClusterIssuer, Issuer, type Certificate } from '@keelson/api-cert-manager';
import { Gateway } from '@keelson/api-gateway';
import { TLSPolicy } from '@keelson/api-kuadrant';
import type { Kind, Loader, ObjectRef, Stored } from '@keelson/kube';
import type { RuntimeContext } from '@keelson/tasks';
import { issuerKindOf } from '../decisions/issuer-ref.ts';
import { applyChange } from './changes.ts';
import { graphOf, policyIssuer, type Graph } from './links.ts';
import { idOf } from './nodes.ts';
import type { Scope } from './scope.ts';

type Refreshable = TLSPolicy | Gateway | Issuer | ClusterIssuer | Certificate;

/**
 * A private copy of some scopes, parts of which can be read again from the API server. Each kind
 * has a watch of its own, so the shared graph can hold a mix that never existed in the cluster.
 */
export class Snapshot {
  readonly graph: Graph;
  readonly #loader: Loader;
  readonly #context: RuntimeContext;

  constructor(source: Graph, scopes: readonly Scope[], loader: Loader, context: RuntimeContext) {
    const issuers = scopes
      .flatMap(({ policies }) => policies)
      .flatMap((policy) => source.children(policy, policyIssuer));
    const nodes = [...scopes.flatMap((scope) => scope.nodes), ...issuers];
    this.graph = graphOf(new Set(nodes.map(({ object }) => object)));
    this.#loader = loader;
    this.#context = context;
  }

  async refresh<T extends Refreshable>(
    kind: Kind<T>,
    ref: ObjectRef,
  ): Promise<Stored<T> | undefined> {
    const live = await this.#loader.live.get(kind, ref, this.#context);
    applyChange(this.graph, this.graph.get(idOf(kind, ref))?.object, live);
    return live;
  }

  /** Reads a policy, then the Gateway and the issuer that it names now. */
  async refreshPolicy(ref: ObjectRef): Promise<TLSPolicy | undefined> {
    const policy = await this.refresh(TLSPolicy, ref);
    if (!policy?.spec) return policy;
    const { namespace } = policy.metadata;
    const { targetRef, issuerRef } = policy.spec;
    const issuerKind = issuerKindOf(issuerRef);
    await Promise.all([
      this.refresh(Gateway, { namespace, name: targetRef.name }),
      issuerKind === 'Issuer' && this.refresh(Issuer, { namespace, name: issuerRef.name }),
      issuerKind === 'ClusterIssuer' && this.refresh(ClusterIssuer, { name: issuerRef.name }),
    ]);
    return policy;
  }

  /** Takes in every Gateway and policy of a namespace, those outside the scopes too. */
  async refreshNamespace(namespace: string | undefined): Promise<void> {
    const lists = await Promise.all([
      this.#loader.live.list(Gateway, { namespace }, this.#context),
      this.#loader.live.list(TLSPolicy, { namespace }, this.#context),
    ]);
    for (const live of lists.flat()) {
      applyChange(this.graph, this.graph.get(idOf(live, live.metadata))?.object, live);
    }
  }
}
