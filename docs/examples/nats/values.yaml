# Values for NATS's own Helm chart, version 1 or later. Add accounts.conf when you install:
#   --set-file 'configMap.merge.data.accounts\.conf=accounts.conf'
config:
  jetstream:
    enabled: true
    fileStore:
      pvc:
        size: 2Gi
  nats:
    tls:
      enabled: true
      secretName: nats-tls
  merge:
    $include: ./accounts.conf

container:
  merge:
    # A Secret with one key for each $..._PASSWORD in accounts.conf. Each value stands in quotes.
    envFrom:
      - secretRef:
          name: nats-passwords

natsBox:
  enabled: false
