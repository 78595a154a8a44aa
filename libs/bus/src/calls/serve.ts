import { isNamespaceName } from '@keelson/kube';
import { within } from '@keelson/tasks';
import type { Msg } from 'nats';
import type { Handler } from '../bus.ts';
import type { BusLog } from '../connection/link.ts';
import { explain, type Session } from '../connection/session.ts';
import type { BusMetrics } from '../metrics.ts';
import type { Codec } from '../wire/codec.ts';
import { seal, unseal } from '../wire/envelope.ts';
import { type CallRoute, callSubject, isReplyTo, parseCallSubject } from '../wire/subjects.ts';
import { CallError } from './call-error.ts';
import { failureCodec } from './call-failure.ts';
import { CALL_TIMEOUT_MS } from './call.ts';
import type { Method } from './methods.ts';

interface Endpoint<Request, Response> {
  readonly cluster: string;
  readonly method: Method<Request, Response>;
  readonly handler: Handler<Request, Response>;
  readonly log: BusLog;
  readonly metrics: BusMetrics;
}

// Counted for each caller, so that one cluster cannot crowd out the others.
const MAX_CALLS_IN_PROGRESS = 128;

/** Answers calls until the session ends. Replicas share the calls between them. */
export async function serve<Request, Response>(
  session: Session,
  { cluster, method, handler, log, metrics }: Endpoint<Request, Response>,
  onListening: () => void,
): Promise<void> {
  const { service, name } = method;
  const inProgress = new Map<string, number>();

  async function carryOut(message: Msg, { from, namespace }: CallRoute): Promise<Response> {
    const request = unseal(method.request, message);
    if (request === undefined) {
      throw new CallError('Invalid', `the request is not a valid ${method.request.type}`);
    }
    if (!isNamespaceName(namespace)) {
      throw new CallError('Invalid', `${JSON.stringify(namespace)} is not the name of a namespace`);
    }
    if ((inProgress.get(from) ?? 0) > MAX_CALLS_IN_PROGRESS) {
      throw new CallError(
        'ServiceUnavailable',
        `${service} on cluster ${cluster} is busy with ${MAX_CALLS_IN_PROGRESS} calls from ${from}`,
      );
    }
    return within([session.signal, AbortSignal.timeout(CALL_TIMEOUT_MS)], (signal) =>
      handler(request, { caller: from, namespace, signal }),
    );
  }

  async function answer(message: Msg, route: CallRoute): Promise<void> {
    const respond = <T>(codec: Codec<T>, value: T): void => {
      const { data, headers } = seal(codec, value, { cluster, service });
      if (!session.signal.aborted) message.respond(data, { headers });
    };
    count(route.from, 1);
    try {
      respond(method.response, await carryOut(message, route));
    } catch (error) {
      respond(failureCodec, error instanceof CallError ? error : unexpected(error, route));
    } finally {
      count(route.from, -1);
    }
  }

  // The cause may quote this cluster's addresses and objects, so it stays in this cluster's log.
  function unexpected(error: unknown, { from, namespace }: CallRoute): CallError {
    log.warn({ method: name, caller: from, namespace, cause: explain(error) }, 'A call failed');
    return new CallError(
      'ServiceUnavailable',
      `${service} on cluster ${cluster} could not answer; its log says why`,
    );
  }

  function count(caller: string, change: number): void {
    const calls = (inProgress.get(caller) ?? 0) + change;
    if (calls > 0) inProgress.set(caller, calls);
    else inProgress.delete(caller);
  }

  const calls = session.nats.subscribe(callSubject({ to: cluster, service, method: name }), {
    queue: service,
  });
  session.signal.addEventListener('abort', () => calls.unsubscribe());
  session.nats.flush().then(onListening, () => undefined);
  for await (const message of calls) {
    const route = parseCallSubject(message.subject);
    // Answering anywhere else would let a caller publish with our permissions.
    if (!route || !isReplyTo(route, message.reply ?? '') || !message.headers?.has('ce-type')) {
      metrics.ignored.inc();
      continue;
    }
    answer(message, route).catch((error: unknown) => unexpected(error, route));
  }
  throw new Error('the subscription has ended');
}
