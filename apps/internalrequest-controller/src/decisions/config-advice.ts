import type { InternalServicesConfig } from '@keelson/api-konflux';
import { CONFIG_NAME } from '../names.ts';
import type { Limits } from './admission.ts';

/** What an administrator should hear about the configs in the service namespace. */
export function adviceOn(configs: readonly InternalServicesConfig[], limits: Limits): string[] {
  const config = configs.find(({ metadata }) => metadata.name === CONFIG_NAME);
  const { allowList = [], allowedGitResolverURLs: urls = [] } = config?.spec ?? {};
  const advice: string[] = [];

  if (!config) {
    advice.push(
      `There is no InternalServicesConfig named "${CONFIG_NAME}" in the service namespace, so every request is rejected. Create it, with spec.allowList.`,
    );
  } else if (allowList.length === 0) {
    advice.push(
      'The allow list is empty, so every request is rejected. Add namespaces to spec.allowList.',
    );
  } else if (allowList.includes('*')) {
    advice.push('The "*" in spec.allowList matches no namespace. Name each one.');
  }
  for (const { metadata } of configs.filter((other) => other !== config)) {
    advice.push(
      `The InternalServicesConfig "${metadata.name}" is ignored: only the one named "${CONFIG_NAME}" counts.`,
    );
  }

  const empty = [
    ...(config && urls.length === 0 ? ['spec.allowedGitResolverURLs'] : []),
    ...(limits.revisions.length === 0 ? ['--allowed-revision'] : []),
  ];
  if (empty.length > 0) {
    advice.push(
      `Every request that fetches from git is rejected until you fill ${empty.join(' and ')}. "keelson allow-lists" prints what recent requests need.`,
    );
  }
  return advice;
}
