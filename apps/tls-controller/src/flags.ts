import { busFlags } from '@keelson/bus';
import { flag } from '@keelson/operator';
import { KUADRANT, POLICY_GROUPS, type PolicyGroup } from './policy-groups.ts';

function parseGroup(text: string): PolicyGroup {
  const group = POLICY_GROUPS.find(({ name }) => name === text);
  if (group) return group;
  throw new Error(POLICY_GROUPS.map(({ name }) => name).join(' or '));
}

export const flags = {
  ...busFlags,
  leaderElectionId: flag.string(
    "Name of the Lease; default: Kuadrant's if kuadrant.io is served, else tls-controller.keelson.dev",
  ),
  policyGroup: flag.list(
    'API group whose TLSPolicies are served: kuadrant.io (the default), keelson.dev, or both',
    parseGroup,
  ),
};

export function servedGroups(named: readonly PolicyGroup[]): PolicyGroup[] {
  return named.length > 0 ? [...new Set(named)] : [KUADRANT];
}

/** For Kuadrant's policies it is Kuadrant's, so that the two take turns in one namespace. */
export function defaultLease(groups: readonly PolicyGroup[]): string {
  return groups.includes(KUADRANT) ? 'f139389e.kuadrant.io' : 'tls-controller.keelson.dev';
}
