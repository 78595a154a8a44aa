{{- define "keelson.notes" -}}
{{- $name := include "keelson.fullname" . -}}
{{ .Chart.Name }} {{ .Chart.AppVersion }} is installed in namespace {{ .Release.Namespace }}.

  kubectl --namespace {{ .Release.Namespace }} rollout status deployment/{{ $name }}
  kubectl --namespace {{ .Release.Namespace }} logs deployment/{{ $name }}
{{- if eq .Values.image.registry "localhost" }}

The pod runs {{ include "keelson.image" . }}, which no registry serves.
Load that image onto the nodes, or push it to your registry and set image.registry.
{{- end }}
{{- if not .Values.nats.url }}

The service works alone. Set nats.url and clusterName to join it to the others.
{{- end }}
{{- end }}
