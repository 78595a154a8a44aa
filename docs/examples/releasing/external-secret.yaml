# Has the External Secrets Operator, on the hub, make a source that holds one Secret's manifest.
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: shop-secrets
  namespace: platform
spec:
  secretStoreRef: { kind: ClusterSecretStore, name: vault }
  data:
    - secretKey: password
      remoteRef: { key: shop/database, property: password }
  target:
    name: shop-secrets
    template:
      metadata:
        labels: { keelson.dev/source: 'true' }
      data:
        # In base64, so that no character of the password can be read as YAML.
        database.yaml: |
          apiVersion: v1
          kind: Secret
          metadata:
            name: database
          data:
            password: "{{ .password | b64enc }}"
