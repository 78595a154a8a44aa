import { abridge } from '@keelson/kube';

/** Why something is held up: one word for programs, and a sentence for people. */
export interface Trouble {
  readonly reason: string;
  readonly message: string;
}

const MAX_NAMES = 5;

/** `a, b, c, d, e and 2 more` */
export function listNames(items: readonly { name: string }[]): string {
  const names = items.map(({ name }) => name);
  return abridge(names, MAX_NAMES).join(', ').replace(', and ', ' and ');
}
