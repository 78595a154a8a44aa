# Apply on the hub. Its manifests are in the ConfigMap `dashboards`, which the demo fills with more
# than one ManifestWork can hold.
apiVersion: keelson.dev/v1alpha1
kind: WorkBundle
metadata:
  name: dashboards
  namespace: platform
spec:
  manifests:
    - { apiVersion: v1, kind: Namespace, metadata: { name: monitoring } }
  manifestsFrom:
    - configMapRef: { name: dashboards }
  defaultNamespace: monitoring
  targets:
    placementRef: { name: production }
