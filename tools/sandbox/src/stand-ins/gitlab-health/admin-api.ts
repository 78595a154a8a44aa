import type { IncomingMessage } from 'node:http';

export const ADMIN_TOKEN = 'glpat-stand-in';

/** As in GitLab, the list has no further pages. */
const LISTED = 20;

export interface Instance {
  readonly version: string;
  /** The status of each batched background migration, by ID from 1. */
  readonly migrations: readonly string[];
}

/** `/api/v4`, for an instance whose `main` and `ci` connections lead to one database. */
export function adminAnswer(
  { url = '', headers }: IncomingMessage,
  { version, migrations }: Instance,
): [status: number, body: object] {
  if (headers.authorization !== `Bearer ${ADMIN_TOKEN}`)
    return [401, { message: '401 Unauthorized' }];
  const { pathname, searchParams } = new URL(url, 'http://localhost');
  if (pathname === '/api/v4/version') return [200, { version: `${version}-ee` }];
  const [isKnown, id] =
    /^\/api\/v4\/admin\/batched_background_migrations(?:\/(\d+))?$/.exec(pathname) ?? [];
  if (!isKnown) return [404, { error: '404 Not Found' }];
  if (!['main', 'ci'].includes(searchParams.get('database') ?? 'main')) {
    return [500, { message: '500 Internal Server Error' }];
  }
  const rows = migrations.map((status, index) => ({
    id: index + 1,
    job_class_name: `Backfill${index + 1}`,
    status,
  }));
  const body = id ? rows[Number(id) - 1] : rows.reverse().slice(0, LISTED);
  return body ? [200, body] : [404, { message: '404 Not found' }];
}
