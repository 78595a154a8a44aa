import protobuf from 'protobufjs/minimal.js';

/** Turns one protobuf message into plain data, and back. */
export interface Codec<T> {
  /** The message's full protobuf name, which is also its CloudEvents type. */
  readonly type: string;
  encode(value: T): Uint8Array;
  /** Throws on bytes that are not protobuf. Fields from a later version are dropped. */
  decode(bytes: Uint8Array): T;
}

/** Our name for an enum's value. A value from a later version has none. */
export function nameOf<Name extends string, Code>(
  codes: Readonly<Record<Name, Code>>,
  code: Code,
): Name | undefined {
  return (Object.keys(codes) as Name[]).find((name) => codes[name] === code);
}

/** Half a surrogate pair would be written as bytes that no decoder accepts. */
class WellFormedWriter extends protobuf.BufferWriter {
  override string(value: string): protobuf.Writer {
    return this.bytes(Buffer.from(value));
  }
}

/** Encodes with a generated message class. */
export function bytesOf<T>(
  type: { encode(message: T, writer: protobuf.Writer): protobuf.Writer },
  message: NoInfer<T>,
): Uint8Array {
  return type.encode(message, new WellFormedWriter()).finish();
}
