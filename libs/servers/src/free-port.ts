import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';

export const loopback = '127.0.0.1';

// Below the range that the kernel gives to outgoing connections, one of which could otherwise
// take a server's port while it restarts.
const [lowestPort, highestPort] = [12_000, 32_000];

/**
 * A TCP port on loopback that nothing listens on. No other call returns it while this process
 * lives, in any process: the UDP port of the same number is held as a reservation.
 */
export async function freePort(): Promise<number> {
  let cause: unknown;
  for (let attempt = 0; attempt < 100; attempt++) {
    const port = randomInt(lowestPort, highestPort);
    const reservation = createSocket('udp4').unref();
    try {
      await once(reservation.bind(port, loopback), 'listening');
      const probe = createServer();
      await once(probe.listen(port, loopback), 'listening');
      await once(probe.close(), 'close');
      return port;
    } catch (error) {
      cause = error;
      reservation.close();
    }
  }
  throw new Error(`No port is free on ${loopback} from ${lowestPort} to ${highestPort}.`, {
    cause,
  });
}
