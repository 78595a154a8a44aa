# A Gateway with two TLS listeners. Each names the Secret that its certificate goes in.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: gitlab
  namespace: gateways
spec:
  gatewayClassName: example
  listeners:
    - name: web
      hostname: gitlab.example.com
      port: 443
      protocol: HTTPS
      tls:
        mode: Terminate
        certificateRefs:
          - name: gitlab-tls
    - name: registry
      hostname: registry.example.com
      port: 443
      protocol: HTTPS
      tls:
        mode: Terminate
        certificateRefs:
          - name: registry-tls
