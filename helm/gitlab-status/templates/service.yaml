{{- define "gitlab-status.service" -}}
rules:
  - apiGroups: [gitlab.com]
    resources: [gitlabs]
    verbs: [list, watch]
  - apiGroups: [gitlab.com]
    resources: [gitlabs/status]
    verbs: [patch]
{{- end }}

{{- include "keelson.service" (list . "gitlab-status.service") }}
