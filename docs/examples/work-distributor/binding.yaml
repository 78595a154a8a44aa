# Apply on the hub, as its administrator. Bundles in this namespace may then reach the set's clusters.
apiVersion: cluster.open-cluster-management.io/v1beta2
kind: ManagedClusterSetBinding
metadata:
  name: default
spec:
  clusterSet: default
