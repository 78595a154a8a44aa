import { type Envelope, unseal } from '../wire/envelope.ts';
import {
  type Heartbeat,
  heartbeatCodec,
  type ResourceRef,
  type ResourceState,
  stateCodec,
} from '../wire/state.ts';
import { parseHeartbeatSubject, parseStateSubject, type ServiceRef } from '../wire/subjects.ts';

/** Where and when the stream stored a message. */
interface Position {
  readonly subject: string;
  readonly sequence: number;
  /** By the server's clock. */
  readonly time: Date;
  /** The same moment on the scale of `performance.now()`, so that clock skew cannot age it. */
  readonly localTimeMs: number;
}

export interface StateEvent extends Position {
  readonly type: 'State';
  readonly resource: ResourceRef;
  readonly state: ResourceState;
}

export interface HeartbeatEvent extends Position, ServiceRef {
  readonly type: 'Heartbeat';
  readonly heartbeat: Heartbeat;
}

export type BusEvent = StateEvent | HeartbeatEvent | (Position & { readonly type: 'Unreadable' });

export function decodeEvent(position: Position, envelope: Envelope): BusEvent {
  const resource = parseStateSubject(position.subject);
  const state = resource && unseal(stateCodec, envelope);
  if (state) return { ...position, type: 'State', resource, state };

  const sender = parseHeartbeatSubject(position.subject);
  const heartbeat = sender && unseal(heartbeatCodec, envelope);
  if (heartbeat) return { ...position, type: 'Heartbeat', ...sender, heartbeat };

  return { ...position, type: 'Unreadable' };
}
