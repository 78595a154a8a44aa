{{- define "tls-controller.service" -}}
# Kuadrant's, so that the two take turns if they ever run in one namespace.
leaseName: f139389e.kuadrant.io
rules:
  # `get` is for the live reads before a deletion and for the readiness gate.
  - apiGroups: [kuadrant.io]
    resources: [tlspolicies]
    verbs: [get, list, watch]
  - apiGroups: [kuadrant.io]
    resources: [tlspolicies/status]
    verbs: [patch]
  # Some clusters ask for this before they accept an owner reference with blockOwnerDeletion.
  - apiGroups: [kuadrant.io]
    resources: [tlspolicies/finalizers]
    verbs: [update]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [gateways]
    verbs: [get, list, watch]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [httproutes, grpcroutes, listenersets]
    verbs: [list, watch]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [gateways/status, httproutes/status, grpcroutes/status]
    verbs: [patch]
  - apiGroups: [cert-manager.io]
    resources: [issuers]
    verbs: [get, list, watch]
  - apiGroups: [cert-manager.io]
    resources: [certificates]
    verbs: [get, list, watch, create, update, delete]
clusterRules:
  - apiGroups: [cert-manager.io]
    resources: [clusterissuers]
    verbs: [get, list, watch]
{{- end }}

{{- include "keelson.service" (list . "tls-controller.service") }}
