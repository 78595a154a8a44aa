import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Kind, KubeObject } from '@keelson/kube';
import { freePort } from '@keelson/servers';
import type { SandboxCluster } from '@keelson/testing';

interface ClientConfig {
  service?: { namespace: string; name: string; port?: number };
  caBundle?: string;
}

interface Caller extends KubeObject {
  webhooks?: { clientConfig: ClientConfig }[];
  spec?: { conversion?: { webhook?: { clientConfig: ClientConfig } } };
}

const CALLERS: Kind<Caller>[] = (
  [
    ['admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration'],
    ['admissionregistration.k8s.io/v1', 'MutatingWebhookConfiguration'],
    ['apiextensions.k8s.io/v1', 'CustomResourceDefinition'],
  ] as const
).map(([apiVersion, kind]) => ({
  apiVersion,
  kind,
  plural: `${kind.toLowerCase()}s`,
  namespaced: false,
}));

export interface WebhookRoute {
  /** Where the webhook must listen. */
  readonly port: number;
  /** Holds `tls.crt` and `tls.key`, which the API server trusts for the Service's name. */
  readonly certDir: string;
}

/**
 * Sends the API server's admission and conversion calls for a Service to a port on loopback. The
 * configurations go on naming the Service, since Tekton's webhook will not manage one with a URL.
 */
export async function routeWebhooks(
  cluster: SandboxCluster,
  { namespace, name }: { namespace: string; name: string },
): Promise<WebhookRoute> {
  const { authority } = cluster.servers;
  const port = await freePort();
  const spec = { type: 'ExternalName', externalName: '127.0.0.1' };
  await cluster.apply({ apiVersion: 'v1', kind: 'Service', metadata: { namespace, name }, spec });

  for (const kind of CALLERS) {
    for (const caller of await cluster.list(kind)) {
      const conversion = caller.spec?.conversion;
      const configs = (caller.webhooks ?? [conversion?.webhook])
        .flatMap((webhook) => webhook?.clientConfig ?? [])
        .filter(({ service }) => service?.namespace === namespace && service.name === name);
      if (configs.length === 0) continue;
      for (const config of configs) {
        config.service = { ...config.service, namespace, name, port };
        config.caBundle = Buffer.from(authority.cert).toString('base64');
      }
      const patch = conversion ? { spec: { conversion } } : { webhooks: caller.webhooks };
      await cluster.patch(kind, caller.metadata, patch);
    }
  }

  const certDir = join(dirname(cluster.kubeconfig), `${name}.${namespace}`);
  const { cert, key } = await authority.serverCertificate([`${name}.${namespace}.svc`]);
  await mkdir(certDir, { recursive: true });
  await writeFile(join(certDir, 'tls.crt'), cert);
  await writeFile(join(certDir, 'tls.key'), key, { mode: 0o600 });
  return { port, certDir };
}
