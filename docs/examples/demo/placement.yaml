# Apply on the hub. It chooses among the cluster sets that are bound to its namespace.
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata:
  name: production
  namespace: platform
spec:
  predicates:
    - requiredClusterSelector:
        labelSelector:
          matchLabels: { env: production }
