{{- define "internalrequest-controller.service" -}}
namespaceRules:
  {{ .Release.Namespace | quote }}:
    - apiGroups: [appstudio.redhat.com]
      resources: [internalservicesconfigs]
      verbs: [list, watch]
{{- end }}

{{- include "keelson.service" (list . "internalrequest-controller.service") }}
