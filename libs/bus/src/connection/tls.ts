import { BlockList, isIPv6 } from 'node:net';
import type { ConnectionOptions } from 'nats';
import { readFlagFile } from './flag-file.ts';
import type { BusOptions } from './options.ts';

function readPem(flag: string, path: string): string {
  const text = readFlagFile(flag, path);
  if (text.includes('-----BEGIN ')) return text;
  throw new Error(`${flag} ${path} is not PEM text: it needs a "-----BEGIN" line, in UTF-8`);
}

export function tls(options: BusOptions, urls: readonly URL[]): ConnectionOptions['tls'] {
  const { natsTlsCaFile: ca, natsTlsCertFile: cert, natsTlsKeyFile: key } = options;
  if (Boolean(cert) !== Boolean(key)) {
    throw new Error('--nats-tls-cert-file and --nats-tls-key-file go together');
  }
  if (!ca && !cert && !urls.some((url) => url.protocol === 'tls:')) return undefined;
  return {
    // Without the second option, Node trusts a root alone, and not an intermediate authority.
    ...(ca && { ca: readPem('--nats-tls-ca-file', ca), allowPartialTrustChain: true }),
    ...(cert && { cert: readPem('--nats-tls-cert-file', cert) }),
    ...(key && { key: readPem('--nats-tls-key-file', key) }),
  };
}

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

export function isLoopback(host: string): boolean {
  return host.toLowerCase() === 'localhost' || LOOPBACK.check(host, isIPv6(host) ? 'ipv6' : 'ipv4');
}
