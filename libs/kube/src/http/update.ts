import type { CallOptions, Client } from './client.ts';
import { copyJson } from '../objects/json.ts';
import { mergePatch } from '../objects/merge-patch.ts';
import type { Kind, KubeObject, Stored } from '../objects/object.ts';

/**
 * Lets `change` edit a copy, and sends the difference, or nothing. If the object has changed since
 * the baseline was read, the write fails as stale, and a controller quietly runs the pass again.
 */
export async function patchObject<T extends KubeObject>(
  client: Client<NoInfer<T>>,
  kind: Kind<T>,
  baseline: Stored<NoInfer<T>>,
  change: (draft: NoInfer<T>) => void,
  call?: CallOptions,
): Promise<Stored<T>> {
  const draft = copyJson(baseline);
  change(draft);
  const patch = mergePatch(baseline, draft);
  if (!patch) return baseline;
  const { namespace, name, resourceVersion } = baseline.metadata;
  const metadata = { ...(patch.metadata as object), resourceVersion };
  return client.patch(kind, { namespace, name }, { ...patch, metadata }, call);
}

export interface StatusOptions extends CallOptions {
  /**
   * Sends the whole status in place of the difference, which is less work for the API server where
   * most of it changes at once. It takes the right to `update` the status, and an uncut object.
   */
  readonly replace?: boolean;
}

/**
 * The one way that a status is written. What `status` leaves out is removed. If nothing differs,
 * nothing is sent and `baseline` itself comes back. If the object has changed since it was read,
 * the write fails as stale.
 */
export async function patchStatus<T extends KubeObject & { status?: unknown }>(
  client: Client<NoInfer<T>>,
  kind: Kind<T>,
  baseline: Stored<NoInfer<T>>,
  status: NoInfer<T>['status'],
  options: StatusOptions = {},
): Promise<Stored<T>> {
  const patch = mergePatch({ status: baseline.status ?? {} }, { status: status ?? {} });
  if (!patch) return baseline;
  if (options.replace) return client.putStatus(kind, { ...baseline, status }, options);
  const { namespace, name, resourceVersion } = baseline.metadata;
  const target = { namespace, name, subresource: 'status' } as const;
  return client.patch(kind, target, { ...patch, metadata: { resourceVersion } }, options);
}

/** `patchStatus`, with a copy to edit in place of a whole status. */
export function updateStatus<T extends KubeObject & { status?: unknown }>(
  client: Client<NoInfer<T>>,
  kind: Kind<T>,
  baseline: Stored<NoInfer<T>>,
  change: (draft: NoInfer<T>) => void,
  options?: StatusOptions,
): Promise<Stored<T>> {
  const draft = { ...baseline, status: copyJson(baseline.status) };
  change(draft);
  return patchStatus(client, kind, baseline, draft.status, options);
}
