import { asError } from '@keelson/tasks';
import { Command, CommanderError, Option } from 'commander';
import type { Flag, Flags, FlagValues } from './flag.ts';

export interface Program<F extends Flags> {
  readonly name: string;
  readonly description: string;
  readonly version: string;
  readonly flags: F;
}

/** A mistake in the flags or in their environment variables. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
}

/** `logLevel` is `--log-level`. */
export function flagName(key: string): string {
  return `--${key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

/** `logLevel` is `KEELSON_LOG_LEVEL`. */
export function variableName(key: string): string {
  return `KEELSON_${key.replace(/[A-Z]/g, '_$&').toUpperCase()}`;
}

/** A flag wins over its variable. Gives `undefined` once it has printed the help or the version. */
export function parseCommandLine<F extends Flags>(
  { name, description, version, flags }: Program<F>,
  args: readonly string[],
  env: NodeJS.ProcessEnv,
): FlagValues<F> | undefined {
  const command = new Command(name)
    .description(description)
    .version(version, '--version')
    .addHelpText('after', '\nEach flag is also a variable: --log-level is KEELSON_LOG_LEVEL.')
    .configureOutput({ outputError: () => undefined })
    .exitOverride();
  const given = new Map<string, string[]>();
  for (const [key, definition] of Object.entries(flags)) {
    const collect = (text: string): void => void given.set(key, [...(given.get(key) ?? []), text]);
    command.addOption(optionFor(key, definition).argParser(collect));
  }
  try {
    command.parse(withTwoDashes(args, command.options), { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return undefined;
    throw new UsageError(plainly(asError(error).message));
  }
  const values = Object.entries(flags).map(([key, definition]) => {
    const [texts, variable] = [given.get(key), env[variableName(key)]];
    if (texts) return [key, parseValue(flagName(key), definition, texts)];
    if (variable) return [key, parseValue(variableName(key), definition, [variable])];
    return [key, definition.default];
  });
  return Object.fromEntries(values) as FlagValues<F>;
}

function optionFor(key: string, { description, form, defaultText }: Flag<unknown>): Option {
  const note = form === 'list' ? ' (repeatable)' : defaultText ? ` (default: ${defaultText})` : '';
  const syntax = `${flagName(key)} ${form === 'switch' ? '[true|false]' : '<value>'}`;
  const option = new Option(syntax, description + note).hideHelp(description === '');
  // Commander adds a preset to the help; it only needs it to call the parser for a bare switch.
  return form === 'switch' ? option.preset('true') : option;
}

/** Go programs take `-name` as well as `--name`, and their users' manifests have both. */
function withTwoDashes(args: readonly string[], options: readonly Option[]): string[] {
  let isValue = false;
  return args.map((typed) => {
    const arg = !isValue && /^-[a-z][a-z-]+(=|$)/.test(typed) ? `-${typed}` : typed;
    isValue = !isValue && options.some(({ long, required }) => required && long === arg);
    return arg;
  });
}

/** One line, and without the value of a misspelt flag, which may be a password. */
function plainly(message: string): string {
  const [problem = '', suggestion] = message.replace(/^error: /, '').split('\n(Did you mean ');
  const hint = suggestion ? `did you mean ${suggestion.replace(/\)$/, '')}` : 'see --help';
  return `${problem.replace(/=.*'/s, "'").replace(/\.$/, '')}: ${hint}`;
}

function parseValue(source: string, definition: Flag<unknown>, texts: string[]): unknown {
  try {
    return definition.parse(texts);
  } catch (error) {
    throw new UsageError(`${source} must be ${asError(error).message}`);
  }
}
