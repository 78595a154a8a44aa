import { randomUUID } from 'node:crypto';
import { untilAborted, within } from '@keelson/tasks';
import { type Msg, NatsError } from 'nats';
import type { CallTarget } from '../bus.ts';
import { explain, type Session } from '../connection/session.ts';
import { seal, unseal } from '../wire/envelope.ts';
import { callSubject, replySubject, type ServiceRef } from '../wire/subjects.ts';
import { CallError } from './call-error.ts';
import { failureCodec } from './call-failure.ts';
import type { Method } from './methods.ts';

export const CALL_TIMEOUT_MS = 10_000;

function failureOf(error: unknown, callee: string): CallError {
  const options = { cause: error };
  const doubtful = { ...options, inDoubt: true };
  switch (error instanceof NatsError && error.code) {
    case '503':
      return new CallError('ServiceUnavailable', `${callee} is not on the bus`, options);
    case 'TIMEOUT':
      return new CallError('ServiceUnavailable', `${callee} did not answer in time`, doubtful);
    case 'MAX_PAYLOAD_EXCEEDED':
      return new CallError('Invalid', `the call to ${callee} is larger than NATS allows`, options);
    case 'PERMISSIONS_VIOLATION':
      return new CallError('BusUnavailable', `NATS does not permit a call to ${callee}`, options);
    default:
      return new CallError('BusUnavailable', `cannot call ${callee}: ${explain(error)}`, doubtful);
  }
}

export async function call<Request, Response>(
  session: Session | undefined,
  caller: ServiceRef,
  {
    method,
    request,
    target,
  }: { method: Method<Request, Response>; request: Request; target: CallTarget },
): Promise<Response> {
  const callee = `${method.service} on cluster ${target.cluster}`;
  const unavailable = `NATS is unavailable, so ${callee} cannot be called`;
  target.signal?.throwIfAborted();
  if (!session) throw new CallError('BusUnavailable', unavailable);

  const route = {
    from: caller.cluster,
    to: target.cluster,
    service: method.service,
    method: method.name,
    namespace: target.namespace,
  };
  const { headers, data } = seal(method.request, request, caller);
  const reply = replySubject(route, randomUUID());
  const ask = async (): Promise<Msg> =>
    session.nats.request(callSubject(route), data, {
      headers,
      reply,
      noMux: true,
      timeout: CALL_TIMEOUT_MS,
    });
  const answer = await within([session.signal, target.signal], (signal) =>
    Promise.race([ask(), untilAborted(signal)]),
  ).catch((error: unknown) => {
    throw failureOf(error, callee);
  });
  target.signal?.throwIfAborted();
  if (!answer) throw new CallError('BusUnavailable', unavailable, { inDoubt: true });

  const response = unseal(method.response, answer);
  if (response !== undefined) return response;
  throw (
    unseal(failureCodec, answer) ??
    new CallError('ServiceUnavailable', `the answer of ${callee} cannot be read`, { inDoubt: true })
  );
}
