import { freePort, loopback } from '../free-port.ts';
import type { Host } from '../host.ts';

/** Starts a one-member etcd that trades durability for speed, and returns its URL. */
export async function startEtcd(host: Host, dataDirectory: string): Promise<string> {
  const url = `http://${loopback}:${await freePort()}`;
  const peerUrl = `http://${loopback}:${await freePort()}`;
  const etcd = host.spawn({
    name: 'etcd',
    command: host.programs.etcd,
    args: [
      `--data-dir=${dataDirectory}`,
      `--listen-client-urls=${url}`,
      `--advertise-client-urls=${url}`,
      `--listen-peer-urls=${peerUrl}`,
      `--initial-advertise-peer-urls=${peerUrl}`,
      `--initial-cluster=default=${peerUrl}`,
      `--quota-backend-bytes=${8 * 2 ** 30}`,
      '--unsafe-no-fsync',
      // A watch that names no version fails unless the API server's cache hears within 3 s that it
      // is current. An older etcd cannot be asked, and skips one notice after each event.
      '--experimental-watch-progress-notify-interval=1s',
      '--logger=zap',
      '--log-level=warn',
    ],
    // Before 3.5, etcd refuses to start on arm64 without this.
    env: process.arch === 'arm64' ? { ETCD_UNSUPPORTED_ARCH: 'arm64' } : {},
  });
  await etcd.waitFor('etcd is healthy', async () => (await fetch(`${url}/health`)).ok);
  return url;
}
