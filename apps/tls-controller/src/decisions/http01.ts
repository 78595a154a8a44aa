import { policyIssuer, type Graph } from '../graph/links.ts';
import type { ListenerNode, PolicyNode } from '../graph/nodes.ts';

const PARENT_REF = 'acme.cert-manager.io/http01-parentref';

export const PARENT_NAME_ANNOTATION = `${PARENT_REF}name`;

/**
 * Tells an HTTP-01 solver that has no `parentRefs` where to attach its route. Other issuers get
 * nothing, since cert-manager would put these in place of a parentRef and lose its `sectionName`.
 */
export function http01Annotations(
  graph: Graph,
  policy: PolicyNode,
  { object }: ListenerNode,
  certificateNamespace: string,
): Record<string, string> {
  const needsParent = graph
    .children(policy, policyIssuer)
    .flatMap((issuer) => issuer.object.spec?.acme?.solvers ?? [])
    .some(({ http01 }) => http01?.gatewayHTTPRoute && !http01.gatewayHTTPRoute.parentRefs?.length);
  if (!needsParent) return {};

  // A challenge comes over plain HTTP, which a set usually leaves to its Gateway.
  const servesHttp = object.spec.listeners.some(({ protocol }) => protocol === 'HTTP');
  const {
    kind = 'Gateway',
    namespace = object.metadata.namespace,
    name,
  } = object.kind === 'ListenerSet' && !servesHttp
    ? object.spec.parentRef
    : { ...object.metadata, kind: object.kind };
  return {
    [PARENT_NAME_ANNOTATION]: name,
    [`${PARENT_REF}kind`]: kind,
    ...(namespace !== certificateNamespace && { [`${PARENT_REF}namespace`]: namespace }),
  };
}
