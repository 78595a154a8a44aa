# Apply on the hub. The ConfigMap `gitlab-release` holds a release from ../gitlab-status.
apiVersion: keelson.dev/v1alpha1
kind: WorkBundle
metadata:
  name: gitlab
  namespace: platform
spec:
  manifests:
    - { apiVersion: v1, kind: Namespace, metadata: { name: gitlab } }
  manifestsFrom:
    - configMapRef: { name: gitlab-release }
  defaultNamespace: gitlab
  targets:
    placementRef: { name: production }
