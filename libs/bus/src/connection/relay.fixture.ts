import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import type { TestContext } from 'vitest';

/** A TCP relay in front of a server, which can cut a client off and deliver its last words late. */
export async function startRelay(port: number, { onTestFinished }: TestContext) {
  const pairs: { client: Socket; server: Socket }[] = [];
  let refusing = false;
  const listener = createServer((client) => {
    if (refusing) return void client.destroy();
    const server = connect(port, '127.0.0.1');
    for (const socket of [client, server]) socket.on('error', () => {});
    client.pipe(server).pipe(client);
    pairs.push({ client, server });
  }).listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const cut = () =>
    pairs.splice(0).forEach(({ client, server }) => [client.destroy(), server.destroy()]);
  onTestFinished(() => void (cut(), listener.close()));

  return {
    url: `nats://127.0.0.1:${(listener.address() as AddressInfo).port}`,
    partition() {
      refusing = true;
      cut();
      return () => void (refusing = false);
    },
    /** Swallows what the client sends up to `text` and hangs up on it. Gives a way to deliver that. */
    async delay(text: string) {
      const { client, server } = pairs.at(-1)!;
      client.unpipe(server);
      server.unpipe(client);
      let swallowed = Buffer.alloc(0);
      for await (const chunk of client) {
        swallowed = Buffer.concat([swallowed, chunk]);
        if (swallowed.includes(text)) break;
      }
      return async () => {
        server.write(Buffer.concat([swallowed, Buffer.from('PING\r\n')]));
        let answers = '';
        for await (const chunk of server) if (/"stream":/.test((answers += chunk))) break;
        return answers;
      };
    },
  };
}
