import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, readlink, rename, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import lockfile from 'proper-lockfile';
import { messageOf } from '../eventually.ts';
import type { Program } from './catalogue.ts';

const digest = (text: string): string =>
  createHash('sha256').update(text).digest('hex').slice(0, 12);

/** Makes or replaces a link in one step, so that no reader sees it missing. */
async function link(target: string, path: string): Promise<void> {
  const draft = `${path}.${randomUUID()}`;
  await symlink(target, draft);
  await rename(draft, path);
}

/**
 * The folder of installed programs. Files go under `installs/`, and a program counts as present
 * only once a link in `ready/` points to it, so an interrupted install is never used.
 */
export class ProgramCache {
  readonly directory: string;

  constructor(directory: string) {
    this.directory = directory;
  }

  async find(program: Program): Promise<string | undefined> {
    const marker = this.#marker(program);
    return existsSync(marker) ? readlink(marker) : undefined;
  }

  async add(program: Program, path: string): Promise<void> {
    await link(path, this.#marker(program));
  }

  newInstallFolder(): Promise<string> {
    return mkdtemp(join(this.directory, 'installs', 'install-'));
  }

  /** Runs `work` while no other process installs, then removes what failed installs left. */
  async exclusively(work: () => Promise<void>, onWait: () => void): Promise<void> {
    await this.#folder('installs');
    await this.#folder('ready');
    const options = { stale: 30_000, lockfilePath: join(this.directory, 'install.lock') };
    if (await lockfile.check(this.directory, options)) onWait();
    const retries = { forever: true, minTimeout: 100, maxTimeout: 1000 };
    const unlock = await lockfile.lock(this.directory, { ...options, retries });
    try {
      await work();
    } finally {
      await this.#sweep().finally(unlock);
    }
  }

  /** A folder that holds exactly these programs, to put on PATH. */
  async binDirectory(paths: ReadonlyMap<string, string>): Promise<string> {
    const folder = await this.#folder(join('bin', digest(JSON.stringify([...paths].sort()))));
    for (const [name, path] of paths) {
      if (!existsSync(join(folder, name))) await link(path, join(folder, name));
    }
    return folder;
  }

  // Checkouts that accept different versions can share one cache.
  #marker({ name, accepts }: Program): string {
    return join(this.directory, 'ready', `${name}-${digest(accepts)}`);
  }

  async #folder(name: string): Promise<string> {
    const folder = join(this.directory, name);
    try {
      await mkdir(folder, { recursive: true });
      return folder;
    } catch (cause) {
      const advice = 'Set KEELSON_CACHE_DIR to a folder that you can write to.';
      throw new Error(`Cannot use the cache: ${messageOf(cause)}. ${advice}`, { cause });
    }
  }

  async #sweep(): Promise<void> {
    const ready = join(this.directory, 'ready');
    const used = await Promise.all(
      (await readdir(ready)).map((name) => readlink(join(ready, name))),
    );
    for (const name of await readdir(join(this.directory, 'installs'))) {
      if (used.some((path) => path.includes(`/installs/${name}/`))) continue;
      await rm(join(this.directory, 'installs', name), { recursive: true, force: true });
    }
  }
}
