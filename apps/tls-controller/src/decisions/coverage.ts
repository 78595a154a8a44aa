import { abridge } from '@keelson/kube';
import type { ListenerNode, PolicyNode } from '../graph/nodes.ts';
import type { Facts } from './facts.ts';
import {
  certificateRefsOf,
  isSecretRef,
  needsCertificate,
  secretsOf,
  type SecretRef,
} from './listener-secrets.ts';
import { isAllowed, routeHostnames } from './route-hostnames.ts';
import { issuerReaches, whyOffLimits } from './secret-access.ts';
import { listenerName } from './wording.ts';

/** What a policy does for one listener. */
export interface Coverage {
  /** Those that it has the right to fill, whether or not its issuer can. */
  readonly secrets: readonly SecretRef[];
  readonly hostnames: readonly string[];
  /** What the listener asks for and cannot have, in words for the policy's status. */
  readonly skipped: readonly string[];
  /** What the policy leaves out by its owner's choice, and so is no fault of it. */
  readonly notes: readonly string[];
}

const NOTHING: Coverage = { secrets: [], hostnames: [], skipped: [], notes: [] };
const MAX_NAMED = 5;

export function coverageOf(facts: Facts, policy: PolicyNode, node: ListenerNode): Coverage {
  if (!needsCertificate(node)) return NOTHING;
  const subject = listenerName(node);
  const { hostname } = node.listener;
  if (hostname) return { ...NOTHING, ...usableSecrets(facts, policy, node), hostnames: [hostname] };

  const allowedDomains = policy.object.spec?.routeHostnames?.allowedDomains;
  if (!allowedDomains) {
    const cure = 'give it one, or set spec.routeHostnames';
    return { ...NOTHING, skipped: [`${subject} is skipped: it has no hostname (${cure})`] };
  }
  const { secrets, skipped } = usableSecrets(facts, policy, node);
  const offered = routeHostnames(facts.graph, node);
  const hostnames = offered.filter((name) => isAllowed(allowedDomains, name));
  const refused = abridge(
    offered.filter((name) => !isAllowed(allowedDomains, name)),
    MAX_NAMED,
  );
  const nameless = `${subject} is skipped: no attached route has a hostname within allowedDomains`;
  return {
    secrets,
    hostnames,
    skipped: hostnames.length > 0 ? skipped : [...skipped, nameless],
    notes:
      refused.length > 0
        ? [`${subject} gets no certificate for names outside allowedDomains: ${refused.join(', ')}`]
        : [],
  };
}

function usableSecrets(
  facts: Facts,
  policy: PolicyNode,
  node: ListenerNode,
): Pick<Coverage, 'secrets' | 'skipped'> {
  const skip = (name: string, why: string): string =>
    `certificateRef ${name} of ${listenerName(node)} is skipped: ${why}`;
  const secrets: SecretRef[] = [];
  const skipped = certificateRefsOf(node)
    .filter((ref) => !isSecretRef(ref))
    .map(({ name }) => skip(name, 'it is not a Secret'));
  for (const secret of secretsOf(node)) {
    const why = whyOffLimits(facts, policy, node, secret);
    if (why) skipped.push(skip(secret.name, why));
    else secrets.push(secret);
  }
  for (const { namespace, name } of secrets.filter((each) => !issuerReaches(policy, each))) {
    const why = `its Certificate goes in the namespace ${namespace}, so the policy needs a ClusterIssuer`;
    skipped.push(skip(name, why));
  }
  return { secrets, skipped };
}
