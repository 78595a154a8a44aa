# Apply on the controller's cluster, in its service namespace. Only this name counts.
apiVersion: appstudio.redhat.com/v1alpha1
kind: InternalServicesConfig
metadata:
  name: config
spec:
  allowList: [platform]
  allowedGitResolverURLs: [https://git.example.com/release/catalog.git]
