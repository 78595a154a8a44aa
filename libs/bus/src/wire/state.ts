import { truncate } from '@keelson/kube';
import { bytesOf, type Codec, nameOf } from './codec.ts';
import { keelson } from './generated/messages.js';

/** A resource anywhere in the fleet. */
export interface ResourceRef {
  readonly cluster: string;
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
}

/** `Progressing` is not ready with work under way; `Failing` is not ready with something wrong. */
export type Health = 'Ready' | 'Progressing' | 'Failing' | 'Unknown';

export interface Condition {
  readonly type: string;
  readonly status: string;
  readonly reason: string;
  readonly message: string;
}

/**
 * What a service tells the fleet about one resource. Anyone on the bus can read it: it must hold no
 * Secret value, manifest, pipeline parameter or result.
 */
export interface Description {
  readonly health: Health;
  readonly reason: string;
  readonly message: string;
  readonly conditions?: readonly Condition[] | undefined;
  /** A few short facts, such as a version. */
  readonly details?: Readonly<Record<string, string>> | undefined;
}

export interface ResourceState extends Description {
  readonly service: string;
  readonly uid: string;
  readonly generation: number;
  readonly conditions: readonly Condition[];
  readonly details: Readonly<Record<string, string>>;
  readonly deleted: boolean;
  /** Nothing has changed: it is said again so that the stream keeps it. */
  readonly repeat: boolean;
}

export interface Heartbeat {
  readonly version: string;
  readonly instance: string;
  readonly intervalMs: number;
}

const wire = keelson.v1;

// Together these keep a message under 200 kB, far below the 1 MiB that NATS allows by default.
const MAX_MESSAGE_BYTES = 4096;
const MAX_WORD_BYTES = 256;
const MAX_ENTRIES = 32;

const healthCodes: Record<Health, keelson.v1.Health> = {
  Unknown: wire.Health.HEALTH_UNSPECIFIED,
  Ready: wire.Health.HEALTH_READY,
  Progressing: wire.Health.HEALTH_PROGRESSING,
  Failing: wire.Health.HEALTH_FAILING,
};

const word = (text: string): string => truncate(text, MAX_WORD_BYTES);

function bounded({ type, status, reason, message }: Condition): Condition {
  return {
    type: word(type),
    status: word(status),
    reason: word(reason),
    message: truncate(message, MAX_MESSAGE_BYTES),
  };
}

export const stateCodec: Codec<ResourceState> = {
  type: 'keelson.v1.ResourceState',
  encode: (state) =>
    bytesOf(wire.ResourceState, {
      ...state,
      health: healthCodes[state.health],
      reason: word(state.reason),
      message: truncate(state.message, MAX_MESSAGE_BYTES),
      conditions: state.conditions.slice(0, MAX_ENTRIES).map(bounded),
      // Sorted, so that equal states have equal bytes.
      details: Object.fromEntries(
        Object.entries(state.details)
          .sort(([a], [b]) => (a < b ? -1 : 1))
          .slice(0, MAX_ENTRIES)
          .map(([key, value]) => [word(key), word(value)]),
      ),
    }),
  decode(bytes) {
    const state = wire.ResourceState.decode(bytes);
    return {
      service: state.service,
      uid: state.uid,
      generation: Number(state.generation.toString()),
      health: nameOf(healthCodes, state.health) ?? 'Unknown',
      reason: state.reason,
      message: state.message,
      conditions: state.conditions.map(({ type, status, reason, message }) => ({
        type,
        status,
        reason,
        message,
      })),
      details: { ...state.details },
      deleted: state.deleted,
      repeat: state.repeat,
    };
  },
};

export const heartbeatCodec: Codec<Heartbeat> = {
  type: 'keelson.v1.Heartbeat',
  encode: (heartbeat) => bytesOf(wire.Heartbeat, heartbeat),
  decode(bytes) {
    const { version, instance, intervalMs } = wire.Heartbeat.decode(bytes);
    return { version, instance, intervalMs };
  },
};
