import type { LabelSelector } from '@keelson/kube';

export interface Scope {
  readonly namespace?: string | undefined;
  /** `key=value`, `key!=value` or a bare `key`, separated by commas. */
  readonly labelSelector?: string | undefined;
}

export function selectorOf({ labelSelector }: Scope): LabelSelector | undefined {
  if (!labelSelector) return undefined;
  return {
    matchExpressions: labelSelector.split(',').map((term) => {
      const [key = '', value] = term.split(/!?=/);
      return value === undefined
        ? { key, operator: 'Exists' }
        : { key, operator: term.includes('!=') ? 'NotIn' : 'In', values: [value] };
    }),
  };
}
