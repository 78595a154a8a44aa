import { InternalRequest, messageOf, phaseOf, wasEdited } from '@keelson/api-konflux';
import {
  type CallContext,
  CallError,
  type PipelineCall,
  type PipelineProgress,
} from '@keelson/bus';
import {
  ApiError,
  isAlreadyExists,
  isInvalid,
  isNotFound,
  jsonEqual,
  shortHash,
} from '@keelson/kube';
import { createContext, type RuntimeContext } from '@keelson/tasks';
import { CALLER_ANNOTATION } from './names.ts';
import type { Service } from './service.ts';

/**
 * Answers the bus's RunPipeline call. It only creates or finds an ordinary request, so the allow
 * list and every limit apply, and a call that is sent twice runs nothing twice.
 */
export async function startOrFindRequest(
  { remote, watches, callers }: Service,
  call: PipelineCall,
  { caller, namespace, signal }: CallContext,
): Promise<PipelineProgress> {
  if (!callers.includes(caller)) {
    const fix = `Start the internalrequest-controller with --accept-calls-from ${caller}`;
    throw new CallError('Refused', `Calls from the cluster "${caller}" are not accepted. ${fix}`);
  }
  if (!watches(namespace)) {
    const fix = `Start the internalrequest-controller with --watch-namespace ${namespace}`;
    throw new CallError('Refused', `The namespace "${namespace}" is not served. ${fix}`);
  }
  if (call.key === '') throw new CallError('Invalid', 'The call has no key. Give each run its own');

  const context = createContext({ signal });
  const wanted = requestFor(call, caller, namespace);
  const { name } = wanted.metadata;
  // Read live: a cache that is behind would pass for a request that has vanished.
  const request =
    (await remote.loader.live.get(InternalRequest, wanted.metadata, context)) ??
    (call.started ? undefined : await create(remote, wanted, context));
  if (!request) {
    const message = `The InternalRequest ${namespace}/${name} was started, and has been deleted`;
    return { name, phase: 'Vanished', message, results: {} };
  }
  if (jsonEqual(request.spec, wanted.spec) && !wasEdited(request)) return progressOf(request);

  // The outcome of another spec must not pass for the caller's, at the first call or a later one.
  const message = `The InternalRequest ${namespace}/${name} exists for this key with another spec`;
  if (!call.started) throw new CallError('Invalid', `${message}. Use a new key, or delete it`);
  return {
    name,
    phase: 'Failed',
    message: `${message}, so its outcome does not count`,
    results: {},
  };
}

function requestFor(call: PipelineCall, caller: string, namespace: string): InternalRequest {
  const identity = JSON.stringify([caller, call.key]);
  return {
    apiVersion: InternalRequest.apiVersion,
    kind: InternalRequest.kind,
    metadata: {
      name: `call-${shortHash(identity, 32)}`,
      namespace,
      labels: { ...call.labels },
      annotations: { [CALLER_ANNOTATION]: caller },
    },
    spec: call.spec,
  };
}

async function create(
  { client, loader }: Service['remote'],
  request: InternalRequest,
  context: RuntimeContext,
): Promise<InternalRequest | undefined> {
  try {
    return await client.create(InternalRequest, request, context);
  } catch (error) {
    if (isAlreadyExists(error)) return loader.live.get(InternalRequest, request.metadata, context);
    if (!(error instanceof ApiError)) throw error;
    const message = `The InternalRequest cannot be created: ${error.message}`;
    if (isInvalid(error)) throw new CallError('Invalid', message);
    if (error.code === 403 || isNotFound(error)) throw new CallError('Refused', message);
    throw error;
  }
}

function progressOf(request: InternalRequest): PipelineProgress {
  const phase = phaseOf(request);
  return {
    name: request.metadata.name,
    phase: phase === 'Waiting' ? 'Running' : phase,
    message: messageOf(request),
    results: request.status?.results ?? {},
  };
}
