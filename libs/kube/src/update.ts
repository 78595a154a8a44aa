import type { CallOptions, Client } from './client.ts';
import { copyJson, mergePatch } from './merge-patch.ts';
import type { Kind, KubeObject, Stored } from './object.ts';

/**
 * Lets `change` edit a copy, and sends the difference, or nothing. If the object has changed since
 * the baseline was read, the write fails as stale, and a controller quietly runs the pass again.
 */
export function patchObject<T extends KubeObject>(
  client: Client<NoInfer<T>>,
  kind: Kind<T>,
  baseline: Stored<NoInfer<T>>,
  change: (draft: NoInfer<T>) => void,
  call?: CallOptions,
): Promise<Stored<T>> {
  const draft = copyJson(baseline);
  change(draft);
  return send(client, kind, baseline, mergePatch(baseline, draft), undefined, call);
}

/** Like `patchStatus`, for a status that is easier to edit than to work out whole. */
export function updateStatus<T extends KubeObject & { status?: unknown }>(
  client: Client<NoInfer<T>>,
  kind: Kind<T>,
  baseline: Stored<NoInfer<T>>,
  change: (draft: NoInfer<T>) => void,
  call?: CallOptions,
): Promise<Stored<T>> {
  const draft = { ...baseline, status: copyJson(baseline.status) };
  change(draft);
  return patchStatus(client, kind, baseline, draft.status, call);
}

/** Like `patchObject`, for the status alone. What `status` leaves out is removed. */
export function patchStatus<T extends KubeObject & { status?: unknown }>(
  client: Client<NoInfer<T>>,
  kind: Kind<T>,
  baseline: Stored<NoInfer<T>>,
  status: NoInfer<T>['status'],
  call?: CallOptions,
): Promise<Stored<T>> {
  const patch = mergePatch({ status: baseline.status ?? {} }, { status: status ?? {} });
  return send(client, kind, baseline, patch, 'status', call);
}

async function send<T extends KubeObject>(
  client: Client<T>,
  kind: Kind<T>,
  baseline: Stored<T>,
  patch: { metadata?: unknown } | undefined,
  subresource: 'status' | undefined,
  call: CallOptions | undefined,
): Promise<Stored<T>> {
  if (!patch) return baseline;
  const { namespace, name, resourceVersion } = baseline.metadata;
  const guarded = { ...patch, metadata: { ...(patch.metadata as object), resourceVersion } };
  return client.patch(kind, { namespace, name, subresource }, guarded, call);
}
