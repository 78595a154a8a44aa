import { KeelsonTLSPolicy, TLSPolicy } from '@keelson/api-kuadrant';
import { groupOf, type Kind } from '@keelson/kube';

/** A TLSPolicy of either API group. */
export type Policy = TLSPolicy | KeelsonTLSPolicy;

/** An API group of TLSPolicies, and the names that are written on behalf of its policies. */
export interface PolicyGroup {
  readonly name: string;
  readonly kind: Kind<Policy>;
  readonly certificateLabels: Readonly<Record<string, string>>;
  /** The type of the condition that marks Gateways, listeners and routes. */
  readonly affected: string;
  /** Of our entries in a route's `status.parents`. */
  readonly controllerName: string;
}

/** All of these are Kuadrant's, so that either controller can take over without a write. */
export const KUADRANT: PolicyGroup = {
  name: 'kuadrant.io',
  kind: TLSPolicy,
  certificateLabels: {
    app: 'kuadrant',
    'app.kubernetes.io/component': 'kuadrant',
    'app.kubernetes.io/instance': 'kuadrant',
    'app.kubernetes.io/managed-by': 'kuadrant-operator',
    'app.kubernetes.io/name': 'kuadrant',
    'app.kubernetes.io/part-of': 'kuadrant',
  },
  affected: 'kuadrant.io/TLSPolicyAffected',
  controllerName: 'kuadrant.io/policy-controller',
};

/** Kuadrant looks at none of these. It deletes any unexpected Certificate with `app=kuadrant`. */
export const KEELSON: PolicyGroup = {
  name: 'keelson.dev',
  kind: KeelsonTLSPolicy,
  certificateLabels: { 'app.kubernetes.io/managed-by': 'keelson' },
  affected: 'keelson.dev/TLSPolicyAffected',
  controllerName: 'keelson.dev/tls-controller',
};

export const POLICY_GROUPS = [KUADRANT, KEELSON];

export function policyGroupOf({ apiVersion }: Policy): PolicyGroup {
  return groupOf(apiVersion) === KUADRANT.name ? KUADRANT : KEELSON;
}
