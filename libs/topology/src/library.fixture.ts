import { link, Topology } from './index.ts';

const roles = { Shelf: 'targetable', Book: 'targetable', Rule: 'policy', Card: 'object' };

export const node = (kind, id, refs = []) => ({ id, kind, role: roles[kind], refs });
export const ids = (nodes) => nodes.map(({ id }) => id);

const keys = ({ refs }) => refs;
export const shelfBook = link({ kinds: ['Shelf'] }, { kinds: ['Book'], keys });
export const ruleTarget = link({ kinds: ['Rule'], keys }, { kinds: ['Shelf', 'Book'] });
export const bookCard = link({ kinds: ['Book'], keys }, { kinds: ['Card'], keys });
export const links = [shelfBook, ruleTarget, bookCard];

export function library(...nodes) {
  const topology = new Topology(links);
  for (const each of nodes) topology.set(each);
  return topology;
}
