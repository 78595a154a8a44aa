import type { RequestOptions } from 'node:https';
import { KubeConfig } from '@kubernetes/client-node';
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
  const config = new KubeConfig();
  config.loadFromClusterAndUser(
    { name: 'cluster', server: cluster.server, skipTLSVerify: true },
    { name: 'user', exec, authProvider: user['auth-provider'] },
  );
  return async () => {
    const options: RequestOptions & { headers: { Authorization?: string } } = { headers: {} };
    try {
      await config.applyToHTTPSOptions(options);
    } catch (error) {
      // A JSON error quotes what the plugin printed, which may be a token.
      const problem =
        error instanceof SyntaxError ? 'it printed no ExecCredential' : (error as Error).message;
      // eslint-disable-next-line preserve-caught-error
      throw new Error(
        `The kubeconfig's credential plugin ${user.exec?.command ?? ''} failed (${problem.trim()}): run it by hand to see why`,
      );
    }
    return {
      authorization: options.headers.Authorization,
      cert: options.cert as string | undefined,
      key: options.key as string | undefined,
    };
  };
}
