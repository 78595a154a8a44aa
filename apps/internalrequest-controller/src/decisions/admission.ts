import {
  InternalRequest,
  type InternalRequestSpec,
  type InternalServicesConfig,
} from '@keelson/api-konflux';
import { durationMs } from '@keelson/api-schema';
import type { PipelineRun } from '@keelson/api-tekton';
import { CONFIG_NAME, REQUEST_UID_ANNOTATION } from '../names.ts';
import { type AllowLists, type GitParams, refusalByLists, usesOf } from './allow-lists.ts';
import { quote } from './quote.ts';
import { isCopy } from './run-claim.ts';
import { conflictIn } from './run-settings.ts';

/** What the flags add to the config, which lists the namespaces and the URLs. */
export type Limits = Omit<AllowLists, 'urls'> & GitParams;

/** Says why a request may not run, in words for its author. Undefined if it may. */
export function refusalOf(
  request: InternalRequest,
  config: InternalServicesConfig | undefined,
  limits: Limits,
): string | undefined {
  const { spec, metadata } = request;
  if (!config?.spec?.allowList?.includes(metadata.namespace)) {
    return `The namespace ${quote(metadata.namespace)} is not in the allow list. Ask the controller's administrator to add it to spec.allowList of the InternalServicesConfig "${CONFIG_NAME}", then create a new request.`;
  }
  if (isCopy(request)) {
    return `This is a copy of a request whose pipeline may have run, as after a restore from a backup. To run it again, create it without the annotation ${REQUEST_UID_ANNOTATION}.`;
  }
  if (!spec) return 'The request has no spec. Name a pipeline in spec.pipeline.pipelineRef.';

  const urls = config.spec.allowedGitResolverURLs ?? [];
  return flawIn(spec) ?? refusalByLists(usesOf(spec, limits), { ...limits, urls });
}

/** Says why a run may not start under the account that the cluster's admission left it with. */
export function refusalOfAccount({ spec }: PipelineRun, limits: Limits): string | undefined {
  const value = spec?.taskRunTemplate?.serviceAccountName ?? 'default';
  const refusal = refusalByLists([{ list: 'serviceAccounts', value }], { ...limits, urls: [] });
  return refusal && `Tekton chose the run's account. ${refusal}`;
}

/** Says why no list could let a spec run. */
export function flawIn(spec: InternalRequestSpec): string | undefined {
  return (
    InternalRequest.validate({ spec }) ??
    checkPipelineRef(spec) ??
    checkTimeouts('spec.timeouts', spec.timeouts) ??
    checkTimeouts('spec.pipeline.timeouts', spec.pipeline.timeouts) ??
    conflictIn(spec)
  );
}

function checkPipelineRef({ pipeline }: InternalRequestSpec): string | undefined {
  const { resolver, params } = pipeline.pipelineRef;
  if (resolver === '') return 'The resolver is empty. Name one, such as "git" or "cluster".';

  const seen = new Set<string>();
  for (const { name } of params) {
    // We would check the first and the resolver would use the last.
    if (seen.has(name)) return `The resolver parameter ${quote(name)} is given twice. Remove one.`;
    if (resolver === 'cluster' && (name === 'namespace' || name === 'kind')) {
      return `The controller sets the cluster resolver's parameter ${quote(name)} itself. Remove it.`;
    }
    seen.add(name);
  }
  return undefined;
}

function checkTimeouts(
  path: string,
  timeouts: InternalRequestSpec['timeouts'] = {},
): string | undefined {
  const invalid = Object.entries(timeouts).find(([, text]) => durationMs(text) === undefined);
  return (
    invalid &&
    `${path}.${invalid[0]} is ${quote(invalid[1])}, which is not a duration. Use hours, minutes and seconds, such as "24h" or "1h30m".`
  );
}
