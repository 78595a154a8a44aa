import { type Command, Option } from 'commander';
import { collectList } from '../option-values.ts';
import type { Row } from './row.ts';

const fields = ['cluster', 'service', 'kind', 'namespace', 'name'] as const;

export type Filter = Partial<Record<(typeof fields)[number], readonly string[]>>;

export function withFilterOptions(command: Command): Command {
  for (const field of fields) {
    const flags = `${field === 'namespace' ? '-n, ' : ''}--${field} <${field}>`;
    const option = new Option(flags, `Only this ${field}`).argParser(collectList);
    command.addOption(option.helpGroup('Filters, each repeatable:'));
  }
  return command;
}

/** A row must match every field that is given, by any of its values, in either case. */
export function matches(filter: Filter, row: Row): boolean {
  return fields.every(
    (field) =>
      filter[field]?.some((value) => value.toLowerCase() === row[field].toLowerCase()) ?? true,
  );
}
