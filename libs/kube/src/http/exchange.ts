import type { ClientRequest, IncomingMessage } from 'node:http';
import { TLSSocket } from 'node:tls';

export interface Answer {
  readonly response: IncomingMessage;
  /** Empty for a stream, whose body is left to the caller. */
  readonly text: string;
}

/** Calls back once bytes written to the request would leave at once, and not after a handshake. */
export function whenConnected(outgoing: ClientRequest, send: () => void): void {
  outgoing.once('socket', (socket) => {
    const handshaking = socket instanceof TLSSocket && socket.alpnProtocol === null;
    if (handshaking) socket.once('secureConnect', send);
    else if (socket.connecting) socket.once('connect', send);
    else send();
  });
}

export function cancel(outgoing: ClientRequest, error: Error): void {
  outgoing.destroy(error);
  // While a proxy has yet to give it a socket, a request keeps its error to itself.
  if (!outgoing.socket) outgoing.emit('error', error);
}

export function answerTo(outgoing: ClientRequest, streaming: boolean): Promise<Answer> {
  return new Promise((resolve, reject) => {
    outgoing.on('error', reject).on('response', (response) => {
      response.on('error', reject);
      if (streaming && response.statusCode === 200) return resolve({ response, text: '' });
      const chunks: Buffer[] = [];
      response.on('data', (chunk: Buffer) => chunks.push(chunk));
      response.on('end', () => resolve({ response, text: Buffer.concat(chunks).toString() }));
    });
  });
}
