import { Secret } from '@keelson/api-core';
import { ApiError, type Client } from '@keelson/kube';
import type { AdminTarget } from './plan.ts';

/** Its message is fit for a status and for the bus: it quotes nothing from the Secret. */
export class AdminAPIError extends Error {
  override readonly name = 'AdminAPIError';
}

export interface Access {
  /** Ends in `/api/v4`. */
  readonly baseUrl: string;
  readonly token: string;
  readonly ca: string | undefined;
}

/** The URL stands beside the token, so whoever may only edit the GitLab resource cannot redirect it. */
export async function readAccess(
  client: Pick<Client, 'get'>,
  { namespace, api }: AdminTarget,
  signal: AbortSignal,
): Promise<Access> {
  const secret = `Secret ${api.secretName}`;
  const found = await client
    .get(Secret, { namespace, name: api.secretName }, { signal })
    .catch((cause: unknown) => {
      const problem =
        cause instanceof ApiError && cause.code === 403
          ? `gitlab-status may not read ${secret}; add ${namespace}/${api.secretName} to its Helm value tokenSecrets`
          : `${secret} cannot be read from the API server`;
      throw new AdminAPIError(problem, { cause });
    });
  if (!found) throw new AdminAPIError(`${secret} does not exist`);
  const [address = '', token = '', ca] = ['url', 'token', 'ca.crt'].map((key) =>
    Buffer.from(found.data?.[key] ?? '', 'base64')
      .toString()
      .trim(),
  );
  if (!/^[!-~]+$/.test(token)) {
    throw new AdminAPIError(`${secret} needs the key token, with an access token and nothing else`);
  }
  const url = URL.parse(address);
  if (!url || !['https:', 'http:'].includes(url.protocol) || url.username) {
    throw new AdminAPIError(`${secret} needs the key url, such as https://gitlab.example.com`);
  }
  if (url.protocol === 'http:' && !api.allowPlainText) {
    throw new AdminAPIError(
      `the token was not sent, because the url in ${secret} is plain text; use https://, or set spec.adminAPI.allowPlainText`,
    );
  }
  const root = url.pathname.replace(/(\/api\/v4)?\/*$/, '');
  return { baseUrl: `${url.origin}${root}/api/v4`, token, ca: ca === '' ? undefined : ca };
}
