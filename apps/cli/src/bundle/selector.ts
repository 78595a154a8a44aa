import { formatSelector, type LabelRequirement, type LabelSelector } from '@keelson/kube';
import { InvalidArgumentError } from 'commander';

const EQUALITY = /^([^\s=!]+)\s*(==?|!=)\s*(\S*)$/;
const MEMBERSHIP = /^(\S+)\s+(in|notin)\s*\((.*)\)$/;

/** kubectl's syntax: `env=prod,tier!=db,region in (eu,us),gpu,!legacy`. */
export function parseSelector(text: string): LabelSelector {
  const labels = new Map<string, string>();
  const matchExpressions: LabelRequirement[] = [];
  for (const clause of text.split(/,(?![^(]*\))/).map((part) => part.trim())) {
    const [, key = '', sign, value = ''] = EQUALITY.exec(clause) ?? [];
    if (sign === '!=') matchExpressions.push({ key, operator: 'NotIn', values: [value] });
    else if (sign && labels.has(key))
      throw new InvalidArgumentError(`Write "${key} in (a,b)" to allow several values.`);
    else if (sign) labels.set(key, value);
    else matchExpressions.push(requirementOf(clause));
  }
  const selector = {
    ...(labels.size > 0 && { matchLabels: Object.fromEntries(labels) }),
    ...(matchExpressions.length > 0 && { matchExpressions }),
  };
  try {
    formatSelector(selector);
  } catch (error) {
    throw new InvalidArgumentError(`${(error as Error).message}, as in env=production,region!=us.`);
  }
  return selector;
}

function requirementOf(clause: string): LabelRequirement {
  const [, key = '', word, list = ''] = MEMBERSHIP.exec(clause) ?? [];
  if (word) {
    const values = list.split(',').map((value) => value.trim());
    return { key, operator: word === 'in' ? 'In' : 'NotIn', values };
  }
  return clause.startsWith('!')
    ? { key: clause.slice(1).trim(), operator: 'DoesNotExist' }
    : { key: clause, operator: 'Exists' };
}
