{{- define "tls-controller.service" -}}
{{- /* `helm upgrade --reuse-values` from an earlier chart gives no value. */}}
{{- $groups := .Values.policyGroups | default (list "kuadrant.io") | uniq }}
# For Kuadrant's policies it is Kuadrant's, so that the two take turns in one namespace.
leaseName: {{ has "kuadrant.io" $groups | ternary "f139389e.kuadrant.io" "tls-controller.keelson.dev" }}
crds:
  {{- range $groups }}
  - tlspolicies.{{ . }}
  {{- end }}
args:
  {{- range $groups }}
  - --policy-group={{ . }}
  {{- end }}
rules:
  # `get` is for the live reads before a deletion and for the readiness gate.
  - apiGroups: {{ toJson $groups }}
    resources: [tlspolicies]
    verbs: [get, list, watch]
  - apiGroups: {{ toJson $groups }}
    resources: [tlspolicies/status]
    verbs: [patch]
  # Some clusters ask for this before they accept an owner reference with blockOwnerDeletion.
  - apiGroups: {{ toJson $groups }}
    resources: [tlspolicies/finalizers]
    verbs: [update]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [gateways, listenersets]
    verbs: [get, list, watch]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [httproutes, grpcroutes, referencegrants]
    verbs: [list, watch]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [gateways/status, listenersets/status, httproutes/status, grpcroutes/status]
    verbs: [patch]
  - apiGroups: [cert-manager.io]
    resources: [issuers]
    verbs: [get, list, watch]
  # `patch` is for noting what admission has changed in a Certificate.
  - apiGroups: [cert-manager.io]
    resources: [certificates]
    verbs: [get, list, watch, create, update, patch, delete]
clusterRules:
  - apiGroups: [cert-manager.io]
    resources: [clusterissuers]
    verbs: [get, list, watch]
  # Gateways and policies choose ListenerSets and routes by the labels of their namespaces.
  - apiGroups: ['']
    resources: [namespaces]
    verbs: [list, watch]
{{- end }}

{{- include "keelson.service" (list . "tls-controller.service") }}
