import { BlockList, isIP } from 'node:net';

export const PROXY_FORM = 'a URL that starts with http://, https:// or socks5://';

const NEVER_PROXIED = 'localhost,127.0.0.0/8,::1';

export function isProxyUrl(text: string): boolean {
  return /^(https?|socks5h?):\/\//.test(text) && URL.canParse(text);
}

/** `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`, read as kubectl reads them. */
export function proxyFromEnvironment(server: URL, env: NodeJS.ProcessEnv): string | undefined {
  const read = (name: string): string => [env[name], env[name.toLowerCase()]].find(Boolean) ?? '';
  const variable = server.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const given = read(variable);
  const exemptions = `${NEVER_PROXIED},${read('NO_PROXY')}`.toLowerCase().split(',');
  if (!given || exemptions.some((entry) => covers(entry.trim(), server))) return undefined;
  const proxy = given.includes('://') ? given : `http://${given}`;
  if (!isProxyUrl(proxy)) throw new Error(`${variable} must be ${PROXY_FORM}`);
  return proxy;
}

/** An entry is `*`, a range, an address or a domain. The last two may name a port. */
function covers(entry: string, { hostname, port, protocol }: URL): boolean {
  if (entry === '*') return true;
  const [, name = entry, onlyPort] = (isIP(entry) ? null : /^(.*):(\d+)$/.exec(entry)) ?? [];
  if (onlyPort && onlyPort !== (port || (protocol === 'https:' ? '443' : '80'))) return false;
  const host = withoutBrackets(hostname);
  if (isIP(host)) return isInRange(host, withoutBrackets(name));
  const domain = name.replace(/^\*\./, '.');
  return domain.startsWith('.') ? host.endsWith(domain) : `.${host}`.endsWith(`.${domain}`);
}

function isInRange(address: string, range: string): boolean {
  const [family, bits] = isIP(address) === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
  const [, network = '', prefix = bits] = /^([^/]+)(?:\/(\d+))?$/.exec(range) ?? [];
  if (isIP(network) !== isIP(address) || Number(prefix) > bits) return false;
  const subnet = new BlockList();
  subnet.addSubnet(network, Number(prefix), family);
  return subnet.check(address, family);
}

function withoutBrackets(host: string): string {
  return host.replace(/^\[(.*)\]$/, '$1');
}
