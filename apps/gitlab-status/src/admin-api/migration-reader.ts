import type { Client } from '@keelson/kube';
import pMap from 'p-map';
import QuickLRU from 'quick-lru';
import { type Deadline, withTimeout } from '../deadline.ts';
import {
  type BackgroundCondition,
  backgroundCondition,
  type BackgroundMigration,
  backgroundUnknown,
  isFinished,
} from '../decisions/background-migrations.ts';
import { parseVersion } from '../decisions/version.ts';
import { AdminAPIError, readAccess } from './access.ts';
import type { AdminTarget } from './plan.ts';
import { type AdminSession, withAdminSession } from './session.ts';

const DEFAULT_DATABASES = ['main', 'ci'];
/** How many GitLab lists. A list that long may hide older ones. */
const LISTED = 20;
const MAX_ID = 20_000;
const REQUESTS_AT_ONCE = 2;
/** A database that is restored from a backup can make a finished migration unfinished. */
const REMEMBER_MS = 24 * 60 * 60 * 1000;

/** Finds an instance's unfinished background migrations, also those that GitLab's list leaves out. */
export class MigrationReader {
  readonly #client: Pick<Client, 'get'>;
  /** For each database of each instance, the IDs that are finished or unused. */
  readonly #settled = new QuickLRU<string, Set<number>>({ maxSize: 256, maxAge: REMEMBER_MS });

  constructor(client: Pick<Client, 'get'>) {
    this.#client = client;
  }

  /** Throws only when aborted. */
  read(target: AdminTarget, deadline: Deadline): Promise<BackgroundCondition> {
    return withTimeout(deadline, async (signal) => {
      try {
        const access = await readAccess(this.#client, target, signal);
        const unfinished = await withAdminSession(access, signal, (session) =>
          this.#unfinished(session, target, access.baseUrl),
        );
        return backgroundCondition(withoutTwins(unfinished));
      } catch (error) {
        if (!(error instanceof AdminAPIError)) throw error;
        return backgroundUnknown('AdminAPIUnavailable', error.message);
      }
    });
  }

  async #unfinished(
    session: AdminSession,
    target: AdminTarget,
    baseUrl: string,
  ): Promise<BackgroundMigration[]> {
    if (parseVersion(await session.version()) !== target.version) {
      throw new AdminAPIError(
        `the url in the Secret leads to a GitLab that does not run ${target.version}`,
      );
    }
    const databases = target.api.databases ?? DEFAULT_DATABASES;
    const lists = await pMap(databases, (database) => session.newest(database), {
      concurrency: REQUESTS_AT_ONCE,
    });
    const unfinished = lists.flat().filter((migration) => !isFinished(migration));
    if (unfinished.length > 0) return unfinished;
    for (const newest of lists.filter(({ length }) => length >= LISTED)) {
      unfinished.push(
        ...(await this.#unfinishedBefore(session, newest, `${target.subject} ${baseUrl}`)),
      );
    }
    return unfinished;
  }

  async #unfinishedBefore(
    session: AdminSession,
    newest: readonly BackgroundMigration[],
    instance: string,
  ): Promise<BackgroundMigration[]> {
    const { database, id: lastId } = newest.reduce((a, b) => (a.id > b.id ? a : b));
    if (lastId > MAX_ID) {
      throw new AdminAPIError(
        `the IDs in database ${database} pass ${MAX_ID}, which is too many to read one by one`,
      );
    }
    const key = `${instance} ${database}`;
    const settled = this.#settled.get(key) ?? new Set<number>();
    if (!this.#settled.has(key)) this.#settled.set(key, settled);
    for (const { id } of newest) settled.add(id);

    const ids = Array.from({ length: lastId }, (_, index) => lastId - index);
    const check = async (id: number): Promise<BackgroundMigration[]> => {
      if (settled.has(id)) return [];
      const migration = await session.byId(database, id);
      if (migration && !isFinished(migration)) return [migration];
      settled.add(id);
      return [];
    };
    return (await pMap(ids, check, { concurrency: REQUESTS_AT_ONCE })).flat();
  }
}

/** By default, `main` and `ci` are two connections to one database, and give the same migrations. */
function withoutTwins(migrations: readonly BackgroundMigration[]): BackgroundMigration[] {
  return migrations.filter(
    (each) =>
      each ===
      migrations.find(
        ({ id, job, status }) => id === each.id && job === each.job && status === each.status,
      ),
  );
}
