import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import type { Server } from 'node:http';

/**
 * Listens on a loopback address where this port is free, and gives that address. A pod's port is
 * fixed, so the address must vary. Linux has all of 127/8; macOS has only the last two.
 */
export async function listenOnLoopback(server: Server, port: number): Promise<string | undefined> {
  const random = (): string => ['127', ...[1, 2, 3].map(() => randomInt(1, 255))].join('.');
  for (const address of [random(), random(), '127.0.0.1', '::1']) {
    try {
      await once(server.listen(port, address), 'listening');
      return address;
    } catch {
      // Taken, or not an address of this machine.
    }
  }
  return undefined;
}
