# Apply on the hub, over gitlab-bundle.yaml. The ConfigMap `gitlab-upgrade` holds the next release.
apiVersion: keelson.dev/v1alpha1
kind: WorkBundle
metadata:
  name: gitlab
  namespace: platform
spec:
  manifests:
    - { apiVersion: v1, kind: Namespace, metadata: { name: gitlab } }
  manifestsFrom:
    - configMapRef: { name: gitlab-upgrade }
  defaultNamespace: gitlab
  targets:
    placementRef: { name: production }
  # No cluster changes until this pipeline has succeeded on the private cluster.
  preflight:
    cluster: private
    request:
      pipeline:
        pipelineRef:
          resolver: git
          params:
            - { name: url, value: https://git.example.com/release/catalog.git }
            - { name: revision, value: main }
            - { name: pathInRepo, value: pipelines/approve.yaml }
      params:
        standInSeconds: '2' # How long the pipeline takes in the sandbox.
  rolloutStrategy:
    type: Progressive
    progressive: { maxConcurrency: 1, progressDeadline: 30m }
  # A cluster is done only when its own services say that these are healthy now.
  readinessGates:
    - { kind: GitLab, namespace: gitlab, name: gitlab }
    - { kind: TLSPolicy, namespace: gateways, name: gitlab }
