import type { Kind, KubeObject, NamespacedObject } from '@keelson/kube';

export const CERT_MANAGER_GROUP = 'cert-manager.io';

export interface CertManagerCondition {
  type: string;
  status: 'True' | 'False' | 'Unknown';
  reason?: string;
  message?: string;
  observedGeneration?: number;
  lastTransitionTime?: string;
}

/** An absent `kind` means `Issuer`, and an absent `group` means cert-manager's own. */
export interface IssuerReference {
  name: string;
  kind?: string;
  group?: string;
}

export interface CertificateSpec {
  secretName: string;
  issuerRef: IssuerReference;
  dnsNames?: string[];
  commonName?: string;
  duration?: string;
  renewBefore?: string;
  usages?: string[];
  revisionHistoryLimit?: number;
  privateKey?: { algorithm?: string; encoding?: string; rotationPolicy?: string; size?: number };
  secretTemplate?: { labels?: Record<string, string>; annotations?: Record<string, string> };
}

export interface Certificate extends NamespacedObject {
  apiVersion: 'cert-manager.io/v1';
  kind: 'Certificate';
  spec: CertificateSpec;
  status?: {
    conditions?: CertManagerCondition[];
    /** Counts issuances. */
    revision?: number;
    /** When the certificate in the Secret expires. */
    notAfter?: string;
    renewalTime?: string;
    /** Stays through each retry, until an issuance succeeds. */
    lastFailureTime?: string;
  };
}

export const Certificate: Kind<Certificate> = {
  apiVersion: 'cert-manager.io/v1',
  kind: 'Certificate',
  plural: 'certificates',
  namespaced: true,
};

interface IssuerBody {
  spec?: {
    ca?: { secretName: string };
    selfSigned?: object;
    acme?: { solvers?: { http01?: { gatewayHTTPRoute?: { parentRefs?: object[] } } }[] };
  };
  status?: { conditions?: CertManagerCondition[] };
}

export interface Issuer extends NamespacedObject, IssuerBody {
  apiVersion: 'cert-manager.io/v1';
  kind: 'Issuer';
}

export const Issuer: Kind<Issuer> = {
  apiVersion: 'cert-manager.io/v1',
  kind: 'Issuer',
  plural: 'issuers',
  namespaced: true,
};

export interface ClusterIssuer extends KubeObject, IssuerBody {
  apiVersion: 'cert-manager.io/v1';
  kind: 'ClusterIssuer';
}

export const ClusterIssuer: Kind<ClusterIssuer> = {
  apiVersion: 'cert-manager.io/v1',
  kind: 'ClusterIssuer',
  plural: 'clusterissuers',
  namespaced: false,
};
