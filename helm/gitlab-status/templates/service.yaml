{{- define "gitlab-status.service" -}}
rules:
  - apiGroups: [gitlab.com]
    resources: [gitlabs]
    verbs: [get, list, watch]
  - apiGroups: [gitlab.com]
    resources: [gitlabs/status]
    verbs: [update]
  - apiGroups: [apps]
    resources: [deployments, statefulsets]
    verbs: [list, watch]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [list, watch]
  - apiGroups: ['']
    resources: [pods]
    verbs: [list, watch]
{{- end }}

{{- include "keelson.service" (list . "gitlab-status.service") }}
