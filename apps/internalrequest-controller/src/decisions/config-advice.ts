import type { InternalServicesConfig } from '@keelson/api-konflux';
import { CONFIG_NAME } from '../names.ts';
import type { Limits } from './admission.ts';

/** What an administrator should hear about the configs in the service namespace. */
export function adviceOn(configs: readonly InternalServicesConfig[], limits: Limits): string[] {
  const config = configs.find(({ metadata }) => metadata.name === CONFIG_NAME);
  const advice: string[] = [];

  if (!config) {
    advice.push(
      `There is no InternalServicesConfig named "${CONFIG_NAME}" in the service namespace, so every request is rejected. Create it, with spec.allowList.`,
    );
  } else if (!config.spec?.allowList?.length) {
    advice.push(
      'The allow list is empty, so every request is rejected. Add namespaces to spec.allowList.',
    );
  }
  for (const { metadata } of configs.filter((other) => other !== config)) {
    advice.push(
      `The InternalServicesConfig "${metadata.name}" is ignored: only the one named "${CONFIG_NAME}" counts.`,
    );
  }

  const limitsUrls = Boolean(config?.spec?.allowedGitResolverURLs?.length);
  const gaps = gapsIn(limits);
  if (limitsUrls && gaps.length > 0) {
    advice.push(
      `spec.allowedGitResolverURLs limits only the git resolver's url. A tenant can still ${gaps.join('; ')}.`,
    );
  }
  if (config && !limitsUrls && limits.urlParams.length > 0) {
    advice.push('--git-url-param limits nothing until spec.allowedGitResolverURLs has an entry.');
  }
  return advice;
}

function gapsIn({ resolvers, revisions, urlParams, serviceAccounts }: Limits): string[] {
  const gaps: [readonly string[], string][] = [
    [resolvers, 'use another resolver (set --allowed-resolver)'],
    [revisions, "run any revision, a pull request's too (set --allowed-revision)"],
    [urlParams, 'pass any repository as a parameter (set --git-url-param)'],
    [serviceAccounts, 'name any service account (set --allowed-service-account)'],
  ];
  return gaps.filter(([limit]) => limit.length === 0).map(([, gap]) => gap);
}
