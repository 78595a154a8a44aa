import type { RequestOptions } from 'node:https';
// Not from the package's root, which would add 1.7 MB of code to every bundle.
import { ExecAuth } from '@kubernetes/client-node/dist/exec_auth.js';
import { OpenIDConnectAuth } from '@kubernetes/client-node/dist/oidc_auth.js';
import type { Connection } from './kubeconfig.ts';

export interface PluginCredentials {
  readonly authorization?: string;
  readonly cert?: string;
  readonly key?: string;
}

/** Asks an exec plugin or OIDC provider. The answer is remembered until the time that it gives. */
export function authPlugin({ cluster, user }: Connection): () => Promise<PluginCredentials> {
  const execInfo = {
    apiVersion: user.exec?.apiVersion,
    kind: 'ExecCredential',
    spec: { interactive: false, ...(user.exec?.provideClusterInfo && { cluster }) },
  };
  const exec = user.exec && {
    ...user.exec,
    env: [
      ...(user.exec.env ?? []),
      { name: 'KUBERNETES_EXEC_INFO', value: JSON.stringify(execInfo) },
    ],
  };
  const account = { name: 'user', exec, authProvider: user['auth-provider'] };
  const plugin = [new ExecAuth(), new OpenIDConnectAuth()].find((it) => it.isAuthProvider(account));
  if (!plugin) throw new Error("The kubeconfig's auth-provider is not oidc: use an exec plugin");
  return async () => {
    const options: RequestOptions & { headers: { Authorization?: string } } = { headers: {} };
    try {
      await plugin.applyAuthentication(account, options);
    } catch (error) {
      // A JSON error quotes what the plugin printed, which may be a token.
      const problem =
        error instanceof SyntaxError ? 'it printed no ExecCredential' : (error as Error).message;
      // eslint-disable-next-line preserve-caught-error
      throw new Error(
        `The kubeconfig's credential plugin ${user.exec?.command ?? 'oidc'} failed (${problem.trim()}): run it by hand to see why`,
      );
    }
    return {
      authorization: options.headers.Authorization,
      cert: options.cert as string | undefined,
      key: options.key as string | undefined,
    };
  };
}
