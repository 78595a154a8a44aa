import { type BackendCheck, CHECKED_BACKENDS, type CheckedBackend } from '@keelson/api-gitlab';
import * as z from 'zod';
import { quotable, summarize } from '../messages.ts';

const itemsSchema = z.array(
  z.object({
    status: z.enum(['ok', 'failed']),
    message: z.string().nullish(),
    labels: z.object({ shard: z.string().optional() }).nullish(),
  }),
);

const bodySchema = z.looseObject({
  status: z.enum(['ok', 'failed']),
  message: z.string().optional(),
});

export const NO_ANSWER_IN_TIME =
  'the readiness endpoint does not answer in time, so a backend may be hanging; see the log of the webservice pods';

export function unknownChecks(message: string): BackendCheck[] {
  return CHECKED_BACKENDS.map((name) => ({ name, result: 'Unknown', message }));
}

/** What an answer from `/-/readiness?all=1` says of each backend. What it leaves open is unknown. */
export function readAnswer(httpStatus: number, text: string): BackendCheck[] {
  if (httpStatus === 404) {
    return unknownChecks(
      'the readiness endpoint answers 404; add the address of gitlab-status to gitlab.webservice.monitoring.ipWhitelist',
    );
  }
  const body = [200, 500, 503].includes(httpStatus) ? parseBody(text) : undefined;
  if (!body) {
    return unknownChecks(`the readiness endpoint answers ${httpStatus} without GitLab's checks`);
  }
  if (httpStatus === 500) return fromException(quotable(body.message));
  return CHECKED_BACKENDS.map((name) => fromItems(name, body));
}

function parseBody(text: string): z.infer<typeof bodySchema> | undefined {
  try {
    return bodySchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

// A check passes with one good item, so a dead shard hides behind a 200: every item is read.
function fromItems(name: CheckedBackend, body: Record<string, unknown>): BackendCheck {
  const items = Object.entries(body)
    .filter(([key]) => backendOf(key) === name)
    .flatMap(
      ([key, value]) => itemsSchema.safeParse(value).data?.map((item) => ({ key, ...item })) ?? [],
    );
  if (items.length === 0) {
    return { name, result: 'Unknown', message: `the readiness endpoint has no ${name} check` };
  }
  const failures = items
    .filter(({ status }) => status === 'failed')
    .map(({ key, labels, message }) => {
      const subject = labels?.shard ? `shard ${labels.shard}` : key;
      return { message: `${quotable(subject)} (${quotable(message ?? '')})` };
    });
  if (failures.length === 0) return { name, result: 'Passed' };
  return { name, result: 'Failed', message: summarize(failures) };
}

function backendOf(key: string): CheckedBackend | undefined {
  if (key === 'db_check') return 'Database';
  if (key === 'gitaly_check') return 'Gitaly';
  // The set of Redis stores differs from one GitLab version to the next.
  return key.endsWith('_check') && key !== 'master_check' ? 'Redis' : undefined;
}

function fromException(message: string): BackendCheck[] {
  const classes: Partial<Record<CheckedBackend, RegExp>> = {
    Database: /\bPG::/,
    Redis: /\bRedis(Client)?::/,
  };
  return unknownChecks(`a readiness check raised an error: ${message}`).map((check) =>
    classes[check.name]?.test(message) ? { name: check.name, result: 'Failed', message } : check,
  );
}
