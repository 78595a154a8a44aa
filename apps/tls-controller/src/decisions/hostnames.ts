/** Whether a certificate for these names is valid for the hostname. */
export function covers(dnsNames: readonly string[], hostname: string): boolean {
  return dnsNames.includes(hostname) || dnsNames.includes(wildcardOver(hostname));
}

/** Without repeats, or names that a wildcard among them covers: Let's Encrypt refuses those. */
export function fewestNames(hostnames: readonly string[]): string[] {
  const names = new Set(hostnames);
  return [...names].filter((name) => name.startsWith('*') || !names.has(wildcardOver(name)));
}

/** In a certificate, unlike in a listener, a wildcard stands for exactly one label. */
function wildcardOver(hostname: string): string {
  return hostname.replace(/^[^.]+/, '*');
}
