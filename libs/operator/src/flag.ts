import { durationMs } from '@keelson/api-schema';

/** One flag. Under the key `logLevel` it is `--log-level`, and `KEELSON_LOG_LEVEL`. */
export interface Flag<T> {
  /** A flag without one is accepted, and left out of `--help`. */
  readonly description: string;
  readonly form: 'value' | 'switch' | 'list';
  readonly default: T;
  /** Gets every value that was given. Throws what it expected, such as "true or false". */
  readonly parse: (texts: readonly string[]) => T;
  /** The default as it would be typed. */
  readonly defaultText?: string | undefined;
}

export type Flags = Readonly<Record<string, Flag<unknown>>>;

export type FlagValues<F extends Flags> = { readonly [Name in keyof F]: F[Name]['default'] };

/** A flag of any other type. If it is repeated, the last value wins. */
function custom<T>(description: string, parse: (text: string) => T): Flag<T | undefined>;
function custom<T>(description: string, parse: (text: string) => T, fallback: string): Flag<T>;
function custom<T>(
  description: string,
  parse: (text: string) => T,
  fallback?: string,
): Flag<T | undefined> {
  return {
    description,
    form: 'value',
    default: fallback === undefined ? undefined : parse(fallback),
    defaultText: fallback,
    parse: (texts) => parse(texts.at(-1) ?? ''),
  };
}

/** An empty value counts as not given. */
function string(description: string): Flag<string | undefined>;
function string(description: string, fallback: string): Flag<string>;
function string(description: string, fallback?: string): Flag<string | undefined> {
  const parse = (text: string): string | undefined => text || fallback;
  return { ...custom(description, parse), default: fallback, defaultText: fallback };
}

function integer(description: string, fallback: number, { min = 0 } = {}): Flag<number> {
  const parse = (text: string): number => {
    if (/^\d{1,15}$/.test(text) && Number(text) >= min) return Number(text);
    throw new Error(`a whole number of at least ${min}`);
  };
  return custom(description, parse, String(fallback));
}

/** Typed as in Go, such as `1m30s`, and read as milliseconds. */
function duration(description: string, fallback: string): Flag<number> {
  const parse = (text: string): number => {
    const ms = durationMs(text);
    if (ms !== undefined && ms >= 0 && ms < 2 ** 31) return ms;
    throw new Error('a duration such as 30s or 1h30m, of at most 596h');
  };
  return custom(description, parse, fallback);
}

function choice<const T extends string>(
  description: string,
  choices: readonly T[],
  fallback: NoInfer<T>,
): Flag<T> {
  const parse = (text: string): T => {
    const chosen = choices.find((name) => name === text.toLowerCase());
    if (chosen) return chosen;
    throw new Error(`one of ${choices.join(', ')}`);
  };
  return custom(`${description} (${choices.join(', ')})`, parse, fallback);
}

/** Off unless given. It takes Go's spellings too, as in `--name=false`. */
function boolean(description: string): Flag<boolean> {
  const parse = (text: string): boolean => {
    if (/^(1|t|true)$/i.test(text)) return true;
    if (/^(0|f|false)$/i.test(text)) return false;
    throw new Error('true or false');
  };
  return { ...custom(description, parse, 'false'), form: 'switch', defaultText: undefined };
}

/** Repeatable, or separated by commas. */
function list(description: string): Flag<readonly string[]>;
function list<T>(description: string, parseItem: (text: string) => T): Flag<readonly T[]>;
function list(
  description: string,
  parseItem = (text: string): unknown => text,
): Flag<readonly unknown[]> {
  const parse = (texts: readonly string[]): unknown[] =>
    texts
      .flatMap((text) => text.split(','))
      .map((item) => item.trim())
      .filter(Boolean)
      .map((item) => parseItem(item));
  return { description, form: 'list', default: [], parse };
}

export const flag = { string, integer, duration, choice, boolean, list, custom };
