import type { InternalRequestSpec } from '@keelson/api-konflux';
import { CONFIG_NAME } from '../names.ts';
import { quote } from './quote.ts';
import { settingsOf } from './run-settings.ts';

export type ListName = 'resolvers' | 'serviceAccounts' | 'urls' | 'revisions';

/** An empty list allows nothing, and the entry `*` allows everything. */
export type AllowLists = Readonly<Record<ListName, readonly string[]>>;

/** Pipeline parameters that name code to fetch, beside Konflux's own. */
export interface GitParams {
  readonly urlParams: readonly string[];
  readonly revisionParams: readonly string[];
}

/** A value that one of the lists must allow. */
export interface Use {
  readonly list: ListName;
  readonly value: string;
  /** Set if it is the value of a pipeline parameter. */
  readonly param?: string;
}

const LISTS: Record<ListName, { noun: string; setting: string }> = {
  resolvers: { noun: 'resolver', setting: 'the Helm value allowedResolvers (--allowed-resolver)' },
  serviceAccounts: {
    noun: 'service account',
    setting: 'the Helm value allowedServiceAccounts (--allowed-service-account)',
  },
  urls: {
    noun: 'git URL',
    setting: `spec.allowedGitResolverURLs of the InternalServicesConfig "${CONFIG_NAME}"`,
  },
  revisions: {
    noun: 'git revision',
    setting: 'the Helm value allowedRevisions (--allowed-revision)',
  },
};

/** A parameter that is left out takes the pipeline's own default, which the tenant did not choose. */
export function usesOf(spec: InternalRequestSpec, { urlParams, revisionParams }: GitParams): Use[] {
  const { resolver, params: source } = spec.pipeline.pipelineRef;
  const { params, serviceAccount } = settingsOf(spec);
  const given = (name: string): string | undefined => source.find((it) => it.name === name)?.value;
  const held = (list: ListName, names: readonly string[]): Use[] =>
    Object.entries(params).flatMap(([param, value]) =>
      names.includes(param) ? { list, value, param } : [],
    );

  // `default` and `main` are what Tekton takes when none is named.
  const gitSource: Use[] = [
    { list: 'urls', value: given('url') ?? '' },
    { list: 'revisions', value: given('revision') ?? 'main' },
  ];
  return [
    { list: 'resolvers', value: resolver },
    { list: 'serviceAccounts', value: serviceAccount ?? 'default' },
    ...(resolver === 'git' ? gitSource : []),
    ...held('urls', ['taskGitUrl', ...urlParams]),
    ...held('revisions', ['taskGitRevision', ...revisionParams]),
  ];
}

/** Names the first use that its list does not allow, and the setting that would. */
export function refusalByLists(uses: readonly Use[], lists: AllowLists): string | undefined {
  const refused = uses.find((use) => !lists[use.list].some((entry) => allows(entry, use)));
  if (!refused) return undefined;

  const { list, value, param } = refused;
  const { noun, setting } = LISTS[list];
  const subject = param ? `In the parameter ${param}, the ${noun}` : `The ${noun}`;
  const entries = lists[list].map(quote).join(', ');
  const choice = entries ? `Use one of ${entries}, or ask` : 'None is yet: ask';
  return `${subject} ${quote(value)} is not permitted. ${choice} the controller's administrator to add it to ${setting}.`;
}

/** After a prefix, `*` stands for no `/`, refspec or `$(variable)`: each could lead to another ref. */
function allows(entry: string, { list, value }: Use): boolean {
  if (entry === '*') return true;
  if (list !== 'revisions' || !entry.endsWith('*')) return entry === value;
  const prefix = entry.slice(0, -1);
  return value.startsWith(prefix) && /^[\w.-]*$/.test(value.slice(prefix.length));
}
