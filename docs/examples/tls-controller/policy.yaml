# One Certificate for each TLS listener of the Gateway.
apiVersion: kuadrant.io/v1
kind: TLSPolicy
metadata:
  name: gitlab
  namespace: gateways
spec:
  targetRef:
    group: gateway.networking.k8s.io
    kind: Gateway
    name: gitlab
  issuerRef:
    kind: Issuer
    name: self-signed
