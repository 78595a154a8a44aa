{{- define "gitlab-status.service" -}}
rules:
  - apiGroups: [gitlab.com]
    resources: [gitlabs]
    verbs: [get, list, watch]
  - apiGroups: [gitlab.com]
    resources: [gitlabs/status]
    verbs: [update]
  - apiGroups: [apps]
    resources: [deployments, statefulsets, daemonsets]
    verbs: [list, watch]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [list, watch]
  - apiGroups: ['']
    resources: [pods]
    verbs: [list, watch]
{{- $secrets := dict }}
{{- range .Values.tokenSecrets }}
{{- $_ := set $secrets (dir .) (append (get $secrets (dir .) | default list) (base .)) }}
{{- end }}
{{- with $secrets }}
namespaceRules:
  {{- range $namespace, $names := . }}
  {{ quote $namespace }}:
    - apiGroups: ['']
      resources: [secrets]
      resourceNames: {{ toJson $names }}
      verbs: [get]
  {{- end }}
{{- end }}
{{- end }}

{{- include "keelson.service" (list . "gitlab-status.service") }}
