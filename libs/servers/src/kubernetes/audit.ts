import { readFile } from 'node:fs/promises';
import type { ApiRequest } from './api-request.ts';

export interface AuditedRequest extends ApiRequest {
  readonly status: number;
}

interface AuditEvent {
  auditID: string;
  verb: string;
  requestURI: string;
  user: { username: string };
  objectRef?: Partial<
    Record<'apiGroup' | 'resource' | 'subresource' | 'namespace' | 'name', string>
  >;
  responseStatus?: { code: number };
}

/** Records the requests of ServiceAccounts alone, and no bodies. */
export const auditPolicy = {
  apiVersion: 'audit.k8s.io/v1',
  kind: 'Policy',
  omitStages: ['RequestReceived'],
  rules: [{ level: 'Metadata', userGroups: ['system:serviceaccounts'] }],
};

export async function readAuditLog(path: string, username: string): Promise<AuditedRequest[]> {
  // What follows the last newline is still being written.
  const lines = (await readFile(path, 'utf8')).split('\n').slice(0, -1);
  // A watch is logged when it starts and again when it ends.
  const requests = new Map<string, AuditedRequest>();
  for (const line of lines.filter((line) => line.includes(username))) {
    const event = JSON.parse(line) as AuditEvent;
    if (event.user.username !== username) continue;
    const target = event.objectRef ?? {};
    requests.set(event.auditID, {
      verb: event.verb,
      group: target.apiGroup ?? '',
      resource: target.resource ?? '',
      subresource: target.subresource ?? '',
      namespace: target.namespace ?? '',
      name: target.name ?? '',
      uri: event.requestURI,
      status: event.responseStatus?.code ?? 0,
    });
  }
  return [...requests.values()];
}
