import { generateKeyPairSync } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loopback } from '../free-port.ts';
import { auditPolicy } from './audit.ts';
import type { KeyPair } from './authority.ts';

export interface ApiServerSettings {
  readonly name: string;
  readonly directory: string;
  readonly port: number;
  readonly etcdUrl: string;
  readonly caFile: string;
  readonly serving: KeyPair;
  readonly adminToken: string;
  readonly auditLog: string | undefined;
}

/** Writes the files that a kube-apiserver needs, and returns its flags. */
export function prepareApiServer(settings: ApiServerSettings): string[] {
  const { name, directory, port, etcdUrl, caFile, serving, adminToken, auditLog } = settings;
  const file = (fileName: string, content: string | Buffer): string => {
    writeFileSync(join(directory, fileName), content, { mode: 0o600 });
    return join(directory, fileName);
  };
  // A key for each cluster, so that one cluster's token is worth nothing in another.
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const signingKey = file('tokens.key', privateKey.export({ type: 'sec1', format: 'pem' }));

  return [
    `--etcd-servers=${etcdUrl}`,
    `--etcd-prefix=/${name}`,
    `--bind-address=${loopback}`,
    `--advertise-address=${loopback}`,
    `--secure-port=${port}`,
    `--tls-cert-file=${file('server.crt', serving.cert)}`,
    `--tls-private-key-file=${file('server.key', serving.key)}`,
    `--client-ca-file=${caFile}`,
    `--token-auth-file=${file('tokens.csv', `${adminToken},admin,admin,system:masters\n`)}`,
    '--authorization-mode=RBAC',
    '--service-account-issuer=https://kubernetes.default.svc',
    `--service-account-key-file=${signingKey}`,
    `--service-account-signing-key-file=${signingKey}`,
    '--service-cluster-ip-range=10.96.0.0/16',
    '--allow-privileged=true',
    // Nothing makes each namespace's default ServiceAccount, or routes to the `kubernetes` Service.
    '--disable-admission-plugins=ServiceAccount',
    '--endpoint-reconciler-type=none',
    // One client at a time has nobody to be fair to, and it saves CPU.
    '--enable-priority-and-fairness=false',
    '--profiling=false',
    '--delete-collection-workers=8',
    ...(auditLog
      ? [
          `--audit-policy-file=${file('audit-policy.json', JSON.stringify(auditPolicy))}`,
          `--audit-log-path=${auditLog}`,
          '--audit-log-maxsize=100000',
        ]
      : []),
  ];
}
