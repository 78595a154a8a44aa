# Apply on the hub, in a namespace that has a ManagedClusterSetBinding. The clusters labelled
# ring=canary go first, and then the rest, a quarter at a time.
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata:
  name: rings
spec:
  predicates:
    - requiredClusterSelector:
        labelSelector:
          matchLabels: { env: production }
  decisionStrategy:
    groupStrategy:
      decisionGroups:
        - groupName: canary
          groupClusterSelector:
            labelSelector:
              matchLabels: { ring: canary }
---
apiVersion: keelson.dev/v1alpha1
kind: WorkBundle
metadata:
  name: settings
spec:
  manifests:
    - apiVersion: v1
      kind: ConfigMap
      metadata: { name: settings, namespace: default }
      data: { checkout: v2 }
  targets:
    placementRef: { name: rings }
  rolloutStrategy:
    type: Progressive
    progressive:
      mandatoryDecisionGroups: [{ groupName: canary }]
      maxConcurrency: 25%
      minSuccessTime: 2s # Minutes or hours, in earnest.
      progressDeadline: 30m
