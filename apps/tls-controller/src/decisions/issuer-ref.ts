import { CERT_MANAGER_GROUP, type IssuerReference } from '@keelson/api-cert-manager';

/** The reference as cert-manager reads it, to which an empty string is the same as none. */
export function withIssuerDefaults({
  name,
  kind,
  group,
}: IssuerReference): Required<IssuerReference> {
  return { name, kind: kind || 'Issuer', group: group || CERT_MANAGER_GROUP };
}

/** Undefined for an external issuer, whose objects we neither know nor read. */
export function issuerKindOf(ref: IssuerReference): string | undefined {
  const { kind, group } = withIssuerDefaults(ref);
  return group === CERT_MANAGER_GROUP ? kind : undefined;
}

/** We do not read an external issuer's CRD. By custom its cluster-wide kind has Cluster in its name. */
export function isClusterScoped(ref: IssuerReference): boolean {
  return withIssuerDefaults(ref).kind.includes('Cluster');
}
