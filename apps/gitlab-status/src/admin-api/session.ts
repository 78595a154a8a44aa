import * as z from 'zod';
import type { BackgroundMigration } from '../decisions/background-migrations.ts';
import { ABORTED, type Reply, withClient } from '../http.ts';
import { type Access, AdminAPIError } from './access.ts';

const migrationSchema = z.object({
  id: z.coerce.number().int(),
  job_class_name: z.string(),
  status: z.string(),
});

const ADVICE: Readonly<Record<number, string>> = {
  401: 'the token is wrong, revoked or expired',
  403: "the token must be an administrator's, with the scope read_api, and admin_mode if Admin Mode is on",
  404: "the url in the Secret must be GitLab's own",
  429: "GitLab's rate limit is reached",
};

/** The parts of GitLab's API that tell of background migrations. Each throws an `AdminAPIError`. */
export interface AdminSession {
  version(): Promise<string>;
  /** GitLab gives the newest alone, and has no further pages. */
  newest(database: string): Promise<BackgroundMigration[]>;
  byId(database: string, id: number): Promise<BackgroundMigration | undefined>;
}

export function withAdminSession<T>(
  { baseUrl, token, ca }: Access,
  signal: AbortSignal,
  use: (session: AdminSession) => Promise<T>,
): Promise<T> {
  // Without the last option, Node trusts a root alone, and not an intermediate authority.
  const tls = { rejectUnauthorized: true, ...(ca && { ca, allowPartialTrustChain: true }) };
  return withClient({ tls, headers: { authorization: `Bearer ${token}` } }, (get) =>
    use(sessionOf((path) => get(baseUrl + path, { signal }))),
  );
}

function sessionOf(get: (path: string) => Promise<Reply>): AdminSession {
  const path = (database: string, id?: number): string =>
    `/admin/batched_background_migrations${id ? `/${id}` : ''}?database=${database}`;
  const inDatabase =
    (database: string) =>
    ({
      id,
      job_class_name: job,
      status,
    }: z.infer<typeof migrationSchema>): BackgroundMigration => ({ database, id, job, status });
  return {
    version: async () => bodyOf(await get('/version'), z.object({ version: z.string() })).version,
    async newest(database) {
      // GitLab answers 400 for a name that it does not know, and 500 for one that is not configured.
      const advice = `if it has no database ${database}, set spec.adminAPI.databases`;
      const migrations = bodyOf(await get(path(database)), z.array(migrationSchema), {
        400: advice,
        500: advice,
      });
      return migrations.map(inDatabase(database));
    },
    async byId(database, id) {
      const reply = await get(path(database, id));
      if (reply.outcome === 'Answered' && reply.status === 404) return undefined;
      return inDatabase(database)(bodyOf(reply, migrationSchema));
    },
  };
}

function bodyOf<T>(reply: Reply, schema: z.ZodType<T>, moreAdvice: typeof ADVICE = {}): T {
  if (reply.outcome === 'Failed') throw new AdminAPIError(explainFailure(reply.code));
  if (reply.outcome === 'Answered' && reply.status !== 200) {
    const isRedirect = reply.status >= 300 && reply.status < 400;
    const advice = isRedirect
      ? 'put the address that it redirects to in the Secret'
      : { ...ADVICE, ...moreAdvice }[reply.status];
    throw new AdminAPIError(
      [`GitLab's API answers ${reply.status}`, advice].filter(Boolean).join(': '),
    );
  }
  try {
    return schema.parse(JSON.parse(reply.outcome === 'Answered' ? reply.body : ''));
  } catch {
    throw new AdminAPIError("the url in the Secret does not answer as GitLab's API does");
  }
}

function explainFailure(code: string): string {
  if (code === ABORTED)
    return "GitLab's API has not answered everything in time; the next attempt goes on from there";
  return /CERT|SIGNATURE|ISSUER/.test(code)
    ? `the token was not sent, because GitLab's certificate cannot be verified (${code}); check the url in the Secret, or add the authority as ca.crt`
    : `GitLab's API cannot be reached (${code}); check the url in the Secret`;
}
