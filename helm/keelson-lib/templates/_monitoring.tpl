{{- define "keelson.podMonitor" -}}
{{- $monitor := .Values.metrics.podMonitor }}
{{- if $monitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "keelson.metadata" (list . $monitor.labels) | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "keelson.selectorLabels" . | nindent 6 }}
  podMetricsEndpoints:
    - {port: metrics, path: /metrics, interval: {{ $monitor.interval | quote }}}
{{- end }}
{{- end }}

{{/* The rules are data, not templates, so Prometheus's own {{ $labels }} need no escaping. */}}
{{- define "keelson.prometheusRule" -}}
{{- $alerts := .Values.alerts }}
{{- if $alerts.enabled }}
{{- $name := include "keelson.fullname" . }}
{{- $scope := $alerts.scope | default (printf "job=\"%s/%s\"" .Release.Namespace $name) }}
{{- $rules := .Files.Get "alerts.yaml" | fromYamlArray }}
{{- range $rules }}{{ $_ := set . "expr" (replace "$scope" $scope .expr) }}{{ end }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "keelson.metadata" (list . $alerts.labels) | nindent 2 }}
spec:
  groups:
    - name: {{ $name | quote }}
      rules:
        {{- toYaml $rules | nindent 8 }}
{{- end }}
{{- end }}
