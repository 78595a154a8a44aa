import { gitlabReleases } from './gitlab-releases.ts';
import { internalRequests } from './internal-requests.ts';
import { tlsPolicies } from './tls-policies.ts';
import { workBundles } from './work-bundles.ts';

export const scenarios = [internalRequests, tlsPolicies, workBundles, gitlabReleases];
