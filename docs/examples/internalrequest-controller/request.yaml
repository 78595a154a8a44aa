# Apply on the cluster where requests are made, in a namespace that the config allows.
apiVersion: appstudio.redhat.com/v1alpha1
kind: InternalRequest
metadata:
  name: sign-image
spec:
  pipeline:
    pipelineRef:
      resolver: git
      params:
        - name: url
          value: https://git.example.com/release/catalog.git
        - name: revision
          value: main
        - name: pathInRepo
          value: pipelines/sign.yaml
  params:
    image: registry.example.com/shop:1.4.0
  timeouts:
    pipeline: 30m
