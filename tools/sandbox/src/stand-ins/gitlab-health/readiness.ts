/** What GitLab would find if it checked its backends now. True is healthy. */
export interface Backends {
  database: boolean;
  redis: boolean;
  gitaly: Record<string, boolean>;
}

const REDIS_STORES = ['cache', 'queues', 'rate_limiting', 'sessions', 'shared_state'];

/** The answer to `/-/readiness?all=1`. One good item is enough for a check to pass. */
export function readiness({ database, redis, gitaly }: Backends): [status: number, body: object] {
  const item = (ok: boolean, message: string): { status: string; message?: string } =>
    ok ? { status: 'ok' } : { status: 'failed', message };
  // Like the real error, it differs each time.
  const grpcError = `14:failed to connect to all addresses. debug_error_string:{"created":"@${Date.now() / 1000}"}`;
  const checks = {
    master_check: [{ status: 'ok' }],
    db_check: [item(database, 'unexpected Db check result: PG::ConnectionBad')],
    ...Object.fromEntries(
      REDIS_STORES.map((store) => [
        `${store}_check`,
        [item(redis, 'unexpected Redis check result: Connection refused')],
      ]),
    ),
    gitaly_check: Object.entries(gitaly).map(([shard, ok]) => ({
      ...item(ok, grpcError),
      labels: { shard },
    })),
  };
  const ok = Object.values(checks).every((items) => items.some(({ status }) => status === 'ok'));
  return [ok ? 200 : 503, { status: ok ? 'ok' : 'failed', ...checks }];
}
