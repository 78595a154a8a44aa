# Add `wait` and `healthCheckExprs` to the Kustomization that applies the GitLab resource.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: gitlab
  namespace: flux-system
spec:
  interval: 10m
  timeout: 30m
  sourceRef: { kind: GitRepository, name: flux-system }
  path: ./gitlab
  prune: true
  wait: true
  healthCheckExprs:
    - apiVersion: gitlab.com/v2beta1
      kind: GitLab
      failed: >-
        status.conditions.exists(c, c.reason in ['MigrationsFailed', 'ProgressDeadlineExceeded'])
      current: >-
        status.ready
        && status.conditions.exists(c, c.type == 'Progressing' && c.reason == 'UpToDate')
        && status.conditions.exists(c, c.type == 'MigrationsComplete' && c.status == 'True')
        && !status.conditions.exists(c, c.reason == 'ProbeTimedOut')
        && (!status.conditions.exists(c, c.reason == 'ExternalNotObserved')
        || has(spec.probe) && has(spec.probe.enabled) && !spec.probe.enabled)
