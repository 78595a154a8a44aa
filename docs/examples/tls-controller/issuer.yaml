# Any cert-manager issuer works. This one needs no account and no CA.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: self-signed
  namespace: gateways
spec:
  selfSigned: {}
