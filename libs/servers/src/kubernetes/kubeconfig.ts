import { writeFileSync } from 'node:fs';
import { dump } from 'js-yaml';

export interface Credentials {
  readonly token?: string | undefined;
  readonly tokenFile?: string | undefined;
  /** A client certificate and its key, in PEM. */
  readonly cert?: string | undefined;
  readonly key?: string | undefined;
}

export interface KubeconfigContext extends Credentials {
  readonly name: string;
  readonly server: string;
  /** In PEM. */
  readonly ca: string;
  readonly namespace?: string | undefined;
}

const base64 = (pem: string | undefined): string | undefined =>
  pem && Buffer.from(pem).toString('base64');

/** Writes a kubeconfig whose current context is the first one, and returns its path. */
export function writeKubeconfig(path: string, contexts: readonly KubeconfigContext[]): string {
  const kubeconfig = {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': contexts[0]?.name,
    contexts: contexts.map(({ name, namespace }) => ({
      name,
      context: { cluster: name, user: name, namespace },
    })),
    clusters: contexts.map(({ name, server, ca }) => ({
      name,
      cluster: { server, 'certificate-authority-data': base64(ca) },
    })),
    users: contexts.map(({ name, token, tokenFile, cert, key }) => ({
      name,
      user: {
        token,
        tokenFile,
        'client-certificate-data': base64(cert),
        'client-key-data': base64(key),
      },
    })),
  };
  writeFileSync(path, dump(kubeconfig, { lineWidth: -1 }), { mode: 0o600 });
  return path;
}
