import { type InternalRequest, phaseOf } from '@keelson/api-konflux';
import { keyOf } from '@keelson/kube';
import { flawIn } from './admission.ts';
import { type AllowLists, type GitParams, type Use, usesOf } from './allow-lists.ts';
import { quote } from './quote.ts';

/** Gathers the fewest entries that allow the requests that it is shown. */
export class NarrowestLists {
  /** How many requests the lists allow. */
  count = 0;
  /** For each request that no entry can safely allow, its name and why. */
  readonly leftOut: string[] = [];
  readonly #gitParams: GitParams;
  readonly #entries = {
    namespaces: new Set<string>(),
    resolvers: new Set<string>(),
    serviceAccounts: new Set<string>(),
    urls: new Set<string>(),
    revisions: new Set<string>(),
  };

  constructor(gitParams: GitParams) {
    this.#gitParams = gitParams;
  }

  add(request: InternalRequest): void {
    const { spec, metadata } = request;
    const flaw = spec ? flawIn(spec) : 'It has no spec.';
    const uses = spec && !flaw ? usesOf(spec, this.#gitParams) : [];
    const cause = flaw ?? uses.map(whyUnlistable).find(Boolean);
    if (cause) return void this.leftOut.push(`${keyOf(request)}: ${cause}`);

    this.count += 1;
    this.#entries.namespaces.add(metadata.namespace);
    for (const { list, value } of uses) this.#entries[list].add(value);
  }

  lists(): AllowLists & { readonly namespaces: readonly string[] } {
    const { namespaces, resolvers, serviceAccounts, urls, revisions } = this.#entries;
    return {
      namespaces: [...namespaces].sort(),
      resolvers: [...resolvers].sort(),
      serviceAccounts: [...serviceAccounts].sort(),
      urls: [...urls].sort(),
      revisions: [...revisions].sort(),
    };
  }
}

/** Anyone can make a request. Only one that got a run was ever allowed by the administrator. */
export function wasAdmitted(request: InternalRequest): boolean {
  const phase = phaseOf(request);
  return phase !== 'Waiting' && phase !== 'Rejected';
}

/** Tenants wrote these values, so none may become an entry that allows more than itself. */
function whyUnlistable({ list, value }: Use): string | undefined {
  if (value === '') return `Its git ${list === 'urls' ? 'URL' : 'revision'} is empty.`;
  if (/^(?!ssh:)\w+:\/\/.*@|\/\/.*:.*@/.test(value)) return `${quote(value)} holds credentials.`;
  if (!/^[\w@%+=:./~-]+$/.test(value)) {
    return `${quote(value)} has a character that could make an entry allow more than that value.`;
  }
  return undefined;
}
