import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { ProgramCache } from './cache.ts';
import { type ProgramName, catalogue, platformOf } from './catalogue.ts';
import { setUpPrograms } from './set-up.ts';

/** The path of each program, and a folder for PATH that holds them all and nothing else. */
export type Programs = Readonly<Record<ProgramName | 'binDirectory', string>>;

let programs: Promise<Programs> | undefined;

async function setUp(env: NodeJS.ProcessEnv): Promise<Programs> {
  const cacheHome = env.XDG_CACHE_HOME || join(homedir(), '.cache');
  const cache = new ProgramCache(resolve(env.KEELSON_CACHE_DIR || join(cacheHome, 'keelson')));
  const paths = await setUpPrograms(catalogue, {
    cache,
    platform: platformOf(process.platform, process.arch),
    assets: env.KUBEBUILDER_ASSETS,
    path: (env.PATH ?? '').split(delimiter).filter(Boolean),
    report: (line) => console.error(line),
  });
  const binDirectory = await cache.binDirectory(paths);
  return { ...Object.fromEntries(paths), binDirectory } as Programs;
}

/**
 * Finds etcd, Kubernetes, Helm and NATS, and installs into the cache those that are missing.
 * Needs no root, and is safe to call from several processes at once.
 */
export function ensurePrograms(): Promise<Programs> {
  return (programs ??= setUp(process.env));
}
