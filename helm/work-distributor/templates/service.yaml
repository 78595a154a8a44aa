{{- define "work-distributor.service" -}}
rules:
  - apiGroups: [keelson.dev]
    resources: [workbundles]
    verbs: [list, watch]
  - apiGroups: [keelson.dev]
    resources: [workbundles/status]
    verbs: [patch]
{{- end }}

{{- include "keelson.service" (list . "work-distributor.service") }}
