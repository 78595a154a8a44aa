# Apply on the hub, in a namespace that has a ManagedClusterSetBinding.
apiVersion: v1
kind: ConfigMap
metadata:
  name: hello
  labels:
    keelson.dev/source: 'true'
data:
  hello.yaml: |
    apiVersion: v1
    kind: Namespace
    metadata:
      name: hello
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: hello
    spec:
      selector:
        matchLabels: { app: hello }
      template:
        metadata:
          labels: { app: hello }
        spec:
          containers:
            - name: hello
              image: registry.example.com/hello:1.0.0
              env:
                - { name: GREETING, value: 'Hello from ${CLUSTER}' }
---
apiVersion: keelson.dev/v1alpha1
kind: WorkBundle
metadata:
  name: hello
spec:
  manifestsFrom:
    - configMapRef: { name: hello }
  defaultNamespace: hello
  substitute:
    CLUSTER: { fromName: true }
  targets:
    clusterSelector:
      matchLabels: { env: production }
  rolloutStrategy:
    type: Progressive
    progressive: { maxConcurrency: 1, progressDeadline: 10m }
