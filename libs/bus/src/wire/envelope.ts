import { randomUUID } from 'node:crypto';
import { headers, type MsgHdrs } from 'nats';
import type { Codec } from './codec.ts';
import type { ServiceRef } from './subjects.ts';

/** A protobuf body with CloudEvents headers, in the binary mode of the NATS binding. */
export interface Envelope {
  readonly headers?: MsgHdrs | undefined;
  readonly data: Uint8Array;
}

export function seal<T>(
  codec: Codec<T>,
  value: T,
  sender: ServiceRef,
): Envelope & { id: string; headers: MsgHdrs } {
  const id = randomUUID();
  const attributes = headers();
  attributes.set('ce-specversion', '1.0');
  attributes.set('ce-id', id);
  attributes.set('ce-type', codec.type);
  attributes.set('ce-source', `/keelson/${sender.cluster}/${sender.service}`);
  attributes.set('ce-time', new Date().toISOString());
  attributes.set('ce-datacontenttype', 'application/protobuf');
  return { id, headers: attributes, data: codec.encode(value) };
}

/** Gives nothing for a message of another type, without the headers, or that cannot be decoded. */
export function unseal<T>(codec: Codec<T>, envelope: Envelope): T | undefined {
  try {
    const { headers: attributes, data } = envelope;
    const fits = attributes?.has('ce-specversion') && attributes.get('ce-type') === codec.type;
    return fits ? codec.decode(data) : undefined;
  } catch {
    return undefined;
  }
}
