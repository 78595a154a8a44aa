# Put this among a bundle's manifests. The External Secrets Operator on each cluster then makes the
# Secret `database`, so the password is never in git or on the hub.
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: database
spec:
  secretStoreRef: { kind: ClusterSecretStore, name: vault }
  target: { name: database }
  data:
    - secretKey: password
      remoteRef: { key: shop/database, property: password }
