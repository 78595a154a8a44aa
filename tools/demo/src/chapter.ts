import { SOURCE_LABEL } from '@keelson/api-keelson';
import { findCondition, type StatusCondition } from '@keelson/kube';
import type { SandboxCluster } from '@keelson/testing';
import { type Fleet, PLATFORM } from './fleet.ts';

/** Tells one step, in a line made from what a server holds. */
export type Say = (where: { readonly name: string }, line: string) => void;

/** A part of the demo. It throws if a step does not come true. */
export interface Chapter {
  readonly title: string;
  play(fleet: Fleet, say: Say): Promise<void>;
}

type Reported = Pick<StatusCondition, 'type' | 'status'> & { reason?: string; message?: string };

/** Such as `Ready=False (Reason): message`. */
export function conditionOf(
  object: { status?: { conditions?: Reported[] } },
  type: string,
): string {
  const {
    status = 'missing',
    reason,
    message,
  } = findCondition(object.status?.conditions, type) ?? {};
  return `${type}=${status}${reason && reason !== type ? ` (${reason})` : ''}${message ? `: ${message}` : ''}`;
}

export function mustHold(holds: boolean, claim: string, seen: unknown): void {
  if (!holds) throw new Error(`Expected ${claim}, but saw ${JSON.stringify(seen)}.`);
}

/** Writes manifests into a ConfigMap that a WorkBundle can name. */
export async function putSource(
  hub: SandboxCluster,
  name: string,
  manifests: string,
): Promise<void> {
  await hub.apply({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { namespace: PLATFORM, name, labels: { [SOURCE_LABEL]: 'true' } },
    data: { 'manifests.yaml': manifests },
  });
}
