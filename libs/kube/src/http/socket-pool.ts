import http from 'node:http';
import https from 'node:https';
import { checkServerIdentity, createSecureContext, type ConnectionOptions } from 'node:tls';
import { urlToHttpOptions } from 'node:url';
import { HttpProxyAgent, HttpsProxyAgent } from 'hpagent';
import { SocksProxyAgent } from 'socks-proxy-agent';
import type { Credentials } from '../config/credentials.ts';
import type { ClusterEntry } from '../config/kubeconfig-entries.ts';

// Idle sockets go after a minute, before the API server's 90 s would close one under a request.
const KEEP_ALIVE = { keepAlive: true, keepAliveMsecs: 30_000, timeout: 60_000 };

/** Keep-alive connections to one server, under one TLS identity. */
export class SocketPool {
  readonly identity: Credentials['tls'];
  readonly #agent: http.Agent;
  readonly #options: http.RequestOptions & ConnectionOptions;
  readonly #pathPrefix: string;

  constructor(cluster: ClusterEntry, identity: Credentials['tls']) {
    const server = new URL(cluster.server);
    const { protocol, hostname, port } = urlToHttpOptions(server);
    const proxy = cluster['proxy-url'];
    const { ca, cert, key, servername, rejectUnauthorized = true } = identity;
    const certifiedName = servername ?? hostname ?? '';
    this.identity = identity;
    this.#agent = agentFor(server, proxy);
    this.#pathPrefix = server.pathname.replace(/\/$/, '');
    this.#options = {
      protocol,
      hostname,
      port: port ? Number(port) : undefined,
      agent: this.#agent,
      // As in Go, an authority is trusted as it is given, even if it is an intermediate one.
      secureContext: createSecureContext({ ca, cert, key, allowPartialTrustChain: true }),
      rejectUnauthorized,
      ...(servername && { servername }),
      // The SOCKS agent hides an IP address from TLS, which would then ask for "localhost".
      ...(proxy?.startsWith('socks') && {
        checkServerIdentity: (_, certificate) => checkServerIdentity(certifiedName, certificate),
      }),
    };
  }

  open(method: string, path: string, headers: http.OutgoingHttpHeaders): http.ClientRequest {
    const { request } = this.#options.protocol === 'https:' ? https : http;
    const outgoing = request({ ...this.#options, method, path: this.#pathPrefix + path, headers });
    // The agent turns this on only when a socket goes idle, which that of a watch never does.
    outgoing.setSocketKeepAlive(true, KEEP_ALIVE.keepAliveMsecs);
    return outgoing;
  }

  /** When one connection has died, its idle neighbours probably have too. */
  dropIdle(): void {
    for (const socket of Object.values(this.#agent.freeSockets).flat()) socket?.destroy();
  }

  close(): void {
    this.#agent.destroy();
  }
}

function agentFor(server: URL, proxy: string | undefined): http.Agent {
  const secure = server.protocol === 'https:';
  if (!proxy) return secure ? new https.Agent(KEEP_ALIVE) : new http.Agent(KEEP_ALIVE);
  if (proxy.startsWith('socks')) {
    // As with kubectl, the proxy resolves the server's name.
    return new SocksProxyAgent(proxy.replace(/^socks5:/, 'socks5h:'), { keepAlive: true });
  }
  const options = { ...KEEP_ALIVE, proxy };
  return secure ? new HttpsProxyAgent(options) : new HttpProxyAgent(options);
}
