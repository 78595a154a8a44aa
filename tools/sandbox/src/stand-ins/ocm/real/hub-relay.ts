import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { Agent, createServer, request, type Server } from 'node:https';
import type { AddressInfo } from 'node:net';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import type { ManifestWork } from '@keelson/api-ocm';
import type { SandboxCluster } from '@keelson/testing';
import type { WorkFilter } from '../agent-api.ts';
import { renameNamespaces } from './rename-namespaces.ts';

/** A work, a list of them, a watch event or a Status. */
type Answer = Partial<Pick<ManifestWork, 'metadata' | 'spec'>> & {
  items?: ManifestWork[];
  object?: Partial<ManifestWork>;
};

/**
 * Stands between a real work agent and the hub, and passes the agent's own token on. It can hold
 * works back, and it puts a prefix on their namespaces so that many agents can share an API server.
 */
export class HubRelay {
  readonly #hub: SandboxCluster;
  readonly #prefix: string;
  readonly #server: Server;
  readonly #upstream: Agent;
  readonly #holds = new Set<WorkFilter>();
  /** Each work as the agent last heard of it, since a write gives only its name. */
  readonly #works = new Map<string, ManifestWork>();
  readonly #waiting = new Map<unknown, { work: ManifestWork; pass: () => void }>();

  static async start(hub: SandboxCluster, prefix: string): Promise<HubRelay> {
    const server = createServer(await hub.servers.authority.serverCertificate(['127.0.0.1']));
    server.keepAliveTimeout = 0;
    const relay = new HubRelay(hub, prefix, server);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    hub.onStop(() => relay.close());
    return relay;
  }

  private constructor(hub: SandboxCluster, prefix: string, server: Server) {
    this.#hub = hub;
    this.#prefix = prefix;
    this.#server = server;
    this.#upstream = new Agent({ keepAlive: true, ca: hub.plane.ca });
    server.on('request', (call: IncomingMessage, reply: ServerResponse) => {
      // The agent then sees what it would of a hub that went away.
      this.#relay(call, reply).catch(() => reply.destroy());
    });
  }

  get url(): string {
    return `https://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  /** The agent neither hears of matching works nor writes to them, until the release. */
  hold(matches: WorkFilter): () => void {
    this.#holds.add(matches);
    return () => {
      this.#holds.delete(matches);
      for (const [key, { work, pass }] of this.#waiting) this.#unlessHeld(key, work, pass);
    };
  }

  close(): void {
    this.#server.close().closeAllConnections();
    this.#upstream.destroy();
  }

  async #relay(call: IncomingMessage, reply: ServerResponse): Promise<void> {
    const { method, url = '' } = call;
    const body = this.#forHub(await text(call));
    const written = this.#works.get(/\/manifestworks\/([^/?]+)/.exec(url)?.[1] ?? '');
    await new Promise<void>((resolve) => this.#unlessHeld(call, written, resolve));

    const { authorization, 'content-type': type = 'application/json' } = call.headers;
    const headers = { authorization, accept: 'application/json', 'content-type': type };
    const outgoing = request(this.#hub.plane.url + url, { method, headers, agent: this.#upstream });
    outgoing.on('error', () => reply.destroy());
    reply.once('close', () => reply.writableEnded || outgoing.destroy());
    const [answer] = (await once(outgoing.end(body), 'response')) as [IncomingMessage];
    reply.writeHead(answer.statusCode ?? 502, { 'content-type': 'application/json' });
    reply.flushHeaders();
    // The API server sends each object, and each event of a watch, on one line.
    for await (const line of createInterface({ input: answer })) {
      const parsed = JSON.parse(line) as Answer;
      const works = (parsed.items ?? [parsed.object ?? parsed]).filter(isWork);
      for (const work of works) {
        renameNamespaces(work, (namespace) => this.#prefix + namespace);
        this.#works.set(work.metadata.name, work);
      }
      // Of the events that are held, only a work's last is passed on, as after a real outage.
      const announced = parsed.object && works[0];
      this.#unlessHeld(announced?.metadata.uid, announced, () =>
        reply.write(`${JSON.stringify(parsed)}\n`),
      );
    }
    reply.end();
  }

  #forHub(body: string): string {
    if (!body) return body;
    const patch = JSON.parse(body) as Partial<ManifestWork>;
    renameNamespaces(patch, (namespace) => namespace.slice(this.#prefix.length));
    return JSON.stringify(patch);
  }

  #unlessHeld(key: unknown, work: ManifestWork | undefined, pass: () => void): void {
    if (work && [...this.#holds].some((matches) => matches(work))) {
      this.#waiting.set(key, { work, pass });
    } else {
      this.#waiting.delete(key);
      pass();
    }
  }
}

/** A bookmark has the kind of a work, but no name. */
function isWork(object: Answer): object is ManifestWork {
  return Boolean(object.metadata?.name);
}
