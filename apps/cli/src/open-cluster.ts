import { Client, loadConnection } from '@keelson/kube';

/** The options that kubectl has under the same names. */
export interface ClusterOptions {
  readonly kubeconfig?: string;
  readonly context?: string;
  readonly namespace?: string;
}

/** A client, and the namespace that kubectl would use with these options. */
export function openCluster({ kubeconfig, context, namespace }: ClusterOptions): {
  client: Client;
  namespace: string;
} {
  const connection = loadConnection({ path: kubeconfig, context });
  return {
    client: new Client(connection),
    namespace: namespace ?? connection.namespace ?? 'default',
  };
}
