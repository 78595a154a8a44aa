# `keelson bundle --refresh` adds the sources and manifestsFrom. The rest is edited by hand.
apiVersion: keelson.dev/v1alpha1
kind: WorkBundle
metadata:
  name: shop
  namespace: platform
spec:
  defaultNamespace: shop
  substitute:
    DOMAIN: { fromLabel: example.com/domain }
  targets:
    clusterSelector:
      matchLabels: { example.com/shop: 'true' }
  rolloutStrategy:
    type: Progressive
    progressive:
      maxConcurrency: 1
      progressDeadline: 30m # Longer than the slowest migration.
