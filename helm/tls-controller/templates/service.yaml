{{- define "tls-controller.service" -}}
rules:
  - apiGroups: [kuadrant.io]
    resources: [tlspolicies]
    verbs: [list, watch]
  - apiGroups: [kuadrant.io]
    resources: [tlspolicies/status]
    verbs: [patch]
{{- end }}

{{- include "keelson.service" (list . "tls-controller.service") }}
