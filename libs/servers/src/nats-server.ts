import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, loopback } from './free-port.ts';
import type { Host } from './host.ts';
import type { Supervised } from './process/supervised.ts';

export interface NatsOptions {
  /** Default `nats`. */
  readonly name?: string | undefined;
  /** More of the server's configuration file: accounts, users, TLS, limits. */
  readonly config?: string | undefined;
  /** For the variables that the configuration reads. */
  readonly env?: NodeJS.ProcessEnv | undefined;
}

/** A real nats-server with JetStream. */
export class NatsServer {
  readonly port: number;
  readonly url: string;
  readonly #store: string;
  readonly #configFile: string;
  readonly #spawn: () => Supervised;
  #process: Supervised;

  static async start(host: Host, directory: string, options: NatsOptions): Promise<NatsServer> {
    const server = new NatsServer(host, directory, await freePort(), options);
    await server.#ready();
    return server;
  }

  private constructor(host: Host, directory: string, port: number, options: NatsOptions) {
    const { name = 'nats', config = '', env } = options;
    this.port = port;
    this.url = `nats://${loopback}:${port}`;
    this.#store = join(directory, 'store');

    mkdirSync(directory, { recursive: true });
    this.#configFile = join(directory, 'nats.conf');
    this.#configure(config);
    const args = ['--config', this.#configFile];
    this.#spawn = () => host.spawn({ name, command: host.programs['nats-server'], args, env });
    this.#process = this.#spawn();
  }

  get process(): Supervised {
    return this.#process;
  }

  async kill(): Promise<void> {
    await this.#process.kill();
  }

  /** Kills the server if it runs, and starts it on the same port. `wipe` loses every stream. */
  async restart({ wipe = false }: { wipe?: boolean } = {}): Promise<void> {
    await this.kill();
    if (wipe) rmSync(this.#store, { recursive: true, force: true });
    this.#process = this.#spawn();
    await this.#ready();
  }

  /** Replaces the `config` option. The server takes it up soon, and keeps its connections. */
  reload(config: string): void {
    this.#configure(config);
    this.#process.signal('SIGHUP');
  }

  // JetStream is not a flag, because a reload would turn it off.
  #configure(config: string): void {
    const jetStream = `jetstream { store_dir: ${JSON.stringify(this.#store)} }`;
    writeFileSync(
      this.#configFile,
      `listen: "${loopback}:${this.port}"\n${jetStream}\n${config}\n`,
    );
  }

  async #ready(): Promise<void> {
    await this.#process.waitFor('NATS is ready', () =>
      this.#process.log().includes('Server is ready'),
    );
  }
}
