import { messageOf } from '../eventually.ts';
import type { ProgramCache } from './cache.ts';
import type { Program } from './catalogue.ts';
import { executablesNamed, misfit } from './inspect.ts';
import { type Installation, type Machine, sources } from './sources.ts';

/** The search for one program: where it is, or what has been tried. */
interface Search {
  readonly program: Program;
  readonly setbacks: string[];
  path?: string | undefined;
}

export interface SetUpOptions extends Machine {
  readonly cache: ProgramCache;
  /** A folder to look in before PATH. */
  readonly assets?: string | undefined;
}

async function lookAround(program: Program, options: SetUpOptions): Promise<Search> {
  const { assets, path: folders, cache } = options;
  const setbacks: string[] = [];
  for (const path of executablesNamed(program.name, assets ? [assets, ...folders] : folders)) {
    const reason = await misfit(program, path);
    if (!reason) return { program, setbacks, path };
    setbacks.push(reason);
  }
  return { program, setbacks, path: await cache.find(program) };
}

async function attempt(
  { source, programs, install }: Installation,
  searches: readonly Search[],
  { cache, report }: SetUpOptions,
): Promise<void> {
  const names = programs.map(({ name }) => name).join(', ');
  report(`Installing ${names} from ${source}`);
  const started = Date.now();
  const seconds = (): number => Math.round((Date.now() - started) / 1000);
  const heartbeat = setInterval(() => report(`  still installing, after ${seconds()} s`), 15_000);
  let paths: string[] = [];
  let failure = 'the package does not hold it';
  try {
    paths = await install(await cache.newInstallFolder());
  } catch (error) {
    failure = messageOf(error);
  } finally {
    clearInterval(heartbeat);
  }

  for (const search of searches.filter(({ program }) => programs.includes(program))) {
    const { program } = search;
    const path = paths[programs.indexOf(program)];
    const reason = path ? await misfit(program, path) : failure;
    if (path && !reason) {
      await cache.add(program, path);
      search.path = path;
    } else {
      search.setbacks.push(`${source}: ${reason ?? failure}`);
    }
    report(`  ${program.name} ${search.path ? 'is ready' : 'could not be had from there'}`);
  }
}

function failure(searches: readonly Search[]): Error {
  const paragraphs = searches.map(({ program, setbacks }) =>
    [
      `Cannot get ${program.name} (${program.accepts}).`,
      ...setbacks.map((setback) => `  - ${setback.replaceAll('\n', '\n    ')}`),
      `  ${program.advice}, or put it on PATH or in the folder that KUBEBUILDER_ASSETS names.`,
    ].join('\n'),
  );
  return new Error(paragraphs.join('\n'));
}

/** Finds or installs each program, and returns their paths by name. */
export async function setUpPrograms(
  programs: readonly Program[],
  options: SetUpOptions,
): Promise<Map<string, string>> {
  const { cache, report, platform } = options;
  const searches = await Promise.all(programs.map((program) => lookAround(program, options)));
  const missing = (): Search[] => searches.filter(({ path }) => !path);

  // Say so before downloading anything, rather than after.
  const hopeless = missing().filter(({ program }) =>
    sources.every((source) => source([program], options).length === 0),
  );
  for (const { setbacks } of hopeless) {
    setbacks.push(`its maker publishes no build for ${platform.os} on ${platform.arch}`);
  }
  if (hopeless.length > 0) throw failure(hopeless);

  const installMissing = async (): Promise<void> => {
    // Whoever held the lock may have installed them meanwhile.
    for (const search of missing()) search.path = await cache.find(search.program);
    for (const source of sources) {
      const wanted = missing().map(({ program }) => program);
      for (const installation of source(wanted, options)) {
        await attempt(installation, searches, options);
      }
    }
  };
  if (missing().length > 0) {
    await cache.exclusively(installMissing, () => {
      report(`Waiting for another process that is installing into ${cache.directory}`);
    });
  }
  if (missing().length > 0) throw failure(missing());

  return new Map(searches.flatMap(({ program, path }) => (path ? [[program.name, path]] : [])));
}
