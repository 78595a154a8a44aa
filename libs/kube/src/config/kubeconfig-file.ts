import { readFileSync } from 'node:fs';
import yaml from 'js-yaml';

/** Only the entries that a context uses are looked into. */
export interface KubeconfigFile {
  'current-context'?: string;
  clusters?: { name: string; cluster?: unknown }[];
  users?: { name: string; user?: unknown }[];
  contexts?: { name: string; context?: { cluster: string; user?: string; namespace?: string } }[];
}

// The package exports these, and its typings leave them out.
const { types } = yaml as unknown as { types: Record<'null' | 'merge', yaml.Type> };

/** Scalars stay as typed, so that a context named 2024-01-31 is no date, and a token no number. */
const schema = yaml.FAILSAFE_SCHEMA.extend({ implicit: [types.null, types.merge] });

export function readKubeconfig(file: string): KubeconfigFile {
  let parsed: unknown;
  try {
    parsed = withoutNulls(yaml.load(decodeText(readFileSync(file)), { schema, json: true }) ?? {});
  } catch (error) {
    // The parser's own message quotes the file, and with it perhaps a credential.
    const problem =
      error instanceof yaml.YAMLException
        ? `is not valid YAML: mend it near line ${((error.mark as yaml.Mark | undefined)?.line ?? 0) + 1}`
        : `cannot be read (${(error as NodeJS.ErrnoException).code ?? 'unknown'}): check the path`;
    // eslint-disable-next-line preserve-caught-error
    throw new Error(`The kubeconfig ${file} ${problem}`);
  }
  if (!isKubeconfig(parsed)) {
    throw new Error(`${file} is not a kubeconfig: it needs lists of clusters, users and contexts`);
  }
  return parsed;
}

/** kubectl writes `null` for a field that is not set. */
function withoutNulls(parsed: unknown): unknown {
  return JSON.parse(JSON.stringify(parsed, (_, value: unknown) => value ?? undefined));
}

function isKubeconfig(parsed: unknown): parsed is KubeconfigFile {
  if (typeof parsed !== 'object' || Array.isArray(parsed)) return false;
  const { clusters, users, contexts } = parsed as Record<string, unknown>;
  return [clusters, users, contexts]
    .map((list) => list ?? [])
    .every((list) => Array.isArray(list) && list.every((entry) => entry instanceof Object));
}

/** PowerShell's `>` writes UTF-16. */
function decodeText(bytes: Buffer): string {
  const marks: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };
  return new TextDecoder(marks[bytes.toString('hex', 0, 2)] ?? 'utf-8').decode(bytes);
}
