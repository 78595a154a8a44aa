import {
  InternalRequest,
  type InternalRequestSpec,
  type InternalServicesConfig,
} from '@keelson/api-konflux';
import { durationMs } from '@keelson/api-schema';
import { truncate } from '@keelson/kube';
import { CONFIG_NAME } from '../names.ts';

/** What the flags add to the config. An empty list limits nothing. */
export interface Limits {
  readonly resolvers: readonly string[];
  /** Exact, or a prefix that ends in `*`. */
  readonly revisions: readonly string[];
  readonly serviceAccounts: readonly string[];
  /** Pipeline parameters that are held to the config's list of repositories. */
  readonly urlParams: readonly string[];
  /** Pipeline parameters that are held to `revisions`. */
  readonly revisionParams: readonly string[];
}

const MAX_QUOTED_BYTES = 300;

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
  if (!spec) return 'The request has no spec. Name a pipeline in spec.pipeline.pipelineRef.';

  const repositories = config.spec.allowedGitResolverURLs ?? [];
  return (
    InternalRequest.validate({ spec }) ??
    checkPipelineRef(spec) ??
    checkTimeouts(spec) ??
    checkListed('The resolver', spec.pipeline.pipelineRef.resolver, limits.resolvers) ??
    checkListed('The service account', spec.serviceAccount ?? 'default', limits.serviceAccounts) ??
    checkGitSource(spec, repositories, limits) ??
    checkParams(spec, repositories, limits)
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

function checkTimeouts({ timeouts = {} }: InternalRequestSpec): string | undefined {
  const invalid = Object.entries(timeouts).find(([, text]) => durationMs(text) === undefined);
  return (
    invalid &&
    `spec.timeouts.${invalid[0]} is ${quote(invalid[1])}, which is not a duration. Use hours, minutes and seconds, such as "24h" or "1h30m".`
  );
}

function checkGitSource(
  { pipeline }: InternalRequestSpec,
  repositories: readonly string[],
  limits: Limits,
): string | undefined {
  const { resolver, params } = pipeline.pipelineRef;
  if (resolver !== 'git') return undefined;
  const valueOf = (name: string): string => params.find((it) => it.name === name)?.value ?? '';
  return (
    checkListed('The git URL', valueOf('url'), repositories) ??
    checkListed('The git revision', valueOf('revision'), limits.revisions, matchesRevision)
  );
}

/** A parameter that is left out takes the pipeline's own default, which the tenant did not choose. */
function checkParams(
  { params = {} }: InternalRequestSpec,
  repositories: readonly string[],
  { urlParams, revisionParams, revisions }: Limits,
): string | undefined {
  for (const [name, value] of Object.entries(params)) {
    const subject = `In the parameter ${name}, the`;
    if (urlParams.includes(name)) {
      const refusal = checkListed(`${subject} git URL`, value, repositories);
      if (refusal) return refusal;
    }
    if (revisionParams.includes(name)) {
      const refusal = checkListed(`${subject} git revision`, value, revisions, matchesRevision);
      if (refusal) return refusal;
    }
  }
  return undefined;
}

function checkListed(
  subject: string,
  value: string,
  permitted: readonly string[],
  matches = (entry: string, text: string): boolean => entry === text,
): string | undefined {
  if (permitted.length === 0 || permitted.some((entry) => matches(entry, value))) return undefined;
  return `${subject} ${quote(value)} is not permitted. Use one of: ${permitted.map(quote).join(', ')}.`;
}

/** A `*` stands for no `/`, refspec or `$(variable)`, any of which could lead to another ref. */
function matchesRevision(pattern: string, revision: string): boolean {
  if (!pattern.endsWith('*')) return pattern === revision;
  const prefix = pattern.slice(0, -1);
  return revision.startsWith(prefix) && /^[\w.-]*$/.test(revision.slice(prefix.length));
}

/** Quotes a user's text, without the credentials that a URL may hold. */
function quote(text: string): string {
  const start = text.indexOf('//') + 2;
  const end = text.lastIndexOf('@');
  const shown = start > 1 && end > start ? `${text.slice(0, start)}***${text.slice(end)}` : text;
  return JSON.stringify(truncate(shown, MAX_QUOTED_BYTES));
}
