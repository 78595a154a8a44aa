import { KeyObject, webcrypto } from 'node:crypto';
import { isIP } from 'node:net';
import * as x509 from '@peculiar/x509';

/** A certificate and its private key, in PEM. */
export interface KeyPair {
  readonly cert: string;
  readonly key: string;
}

const algorithm = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const dayMs = 24 * 60 * 60_000;

const newKeys = (): Promise<webcrypto.CryptoKeyPair> =>
  webcrypto.subtle.generateKey(algorithm, true, ['sign', 'verify']);

const validity = (): { notBefore: Date; notAfter: Date } => ({
  notBefore: new Date(Date.now() - dayMs),
  notAfter: new Date(Date.now() + 365 * dayMs),
});

/** A certificate authority that lasts as long as this process. */
export class Authority {
  /** The authority's own certificate, in PEM. */
  readonly cert: string;
  readonly #subject: string;
  readonly #key: webcrypto.CryptoKey;

  static async create(): Promise<Authority> {
    const keys = await newKeys();
    const certificate = await x509.X509CertificateGenerator.createSelfSigned({
      name: 'CN=keelson-test-authority',
      keys,
      ...validity(),
      signingAlgorithm: algorithm,
      extensions: [
        new x509.BasicConstraintsExtension(true, undefined, true),
        new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
      ],
    });
    return new Authority(certificate, keys.privateKey);
  }

  private constructor(certificate: x509.X509Certificate, key: webcrypto.CryptoKey) {
    this.cert = `${certificate.toString('pem')}\n`;
    this.#subject = certificate.subject;
    this.#key = key;
  }

  /** An authority that this one has signed. */
  async intermediate(): Promise<Authority> {
    const { publicKey, privateKey } = await newKeys();
    const certificate = await x509.X509CertificateGenerator.create({
      subject: 'CN=keelson-test-intermediate',
      issuer: this.#subject,
      publicKey,
      signingKey: this.#key,
      ...validity(),
      signingAlgorithm: algorithm,
      extensions: [
        new x509.BasicConstraintsExtension(true, undefined, true),
        new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
      ],
    });
    return new Authority(certificate, privateKey);
  }

  /** For a server that answers to these host names and IP addresses. */
  serverCertificate(hosts: readonly string[]): Promise<KeyPair> {
    const names = hosts.map(
      (value) => ({ type: isIP(value) ? x509.IP : x509.DNS, value }) as const,
    );
    return this.#issue(
      [{ CN: ['server'] }],
      [
        new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
        new x509.SubjectAlternativeNameExtension(names),
      ],
    );
  }

  /** Kubernetes reads the user from the common name, and the groups from the organisations. */
  clientCertificate(user: string, groups: readonly string[] = []): Promise<KeyPair> {
    return this.#issue(
      [...groups.map((group) => ({ O: [group] })), { CN: [user] }],
      [new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.clientAuth])],
    );
  }

  async #issue(subject: x509.JsonName, extensions: x509.Extension[]): Promise<KeyPair> {
    const { publicKey, privateKey } = await newKeys();
    const certificate = await x509.X509CertificateGenerator.create({
      subject,
      issuer: this.#subject,
      publicKey,
      signingKey: this.#key,
      ...validity(),
      signingAlgorithm: algorithm,
      extensions,
    });
    return {
      cert: `${certificate.toString('pem')}\n`,
      key: KeyObject.from(privateKey).export({ type: 'pkcs8', format: 'pem' }).toString(),
    };
  }
}
