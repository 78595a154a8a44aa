{{- define "keelson.fullname" -}}
{{- $joined := ternary .Release.Name (printf "%s-%s" .Release.Name .Chart.Name) (contains .Chart.Name .Release.Name) }}
{{- $name := .Values.fullnameOverride | default $joined }}
{{- if gt (len $name) 63 }}
{{- /* The hash keeps two long names apart. */}}
{{- printf "%s-%s" (trunc 54 $name | trimAll "-.") (sha256sum $name | trunc 8) }}
{{- else }}
{{- $name }}
{{- end }}
{{- end }}

{{/* For objects outside the release's namespace, where two releases of one name would collide. */}}
{{- define "keelson.qualifiedName" -}}
{{ .Release.Namespace }}:{{ include "keelson.fullname" . }}
{{- end }}

{{- define "keelson.serviceAccountName" -}}
{{ .Values.serviceAccount.name | default (include "keelson.fullname" .) }}
{{- end }}

{{- define "keelson.leaseName" -}}
{{ coalesce .Values.leaderElection.id .service.leaseName (include "keelson.fullname" .) }}
{{- end }}

{{- define "keelson.leaseNamespace" -}}
{{ coalesce .Values.leaderElection.namespace .service.leaseNamespace .Release.Namespace }}
{{- end }}

{{- define "keelson.image" -}}
{{- $image := .Values.image }}
{{- $path := list (trimSuffix "/" $image.registry) ($image.repository | default (printf "keelson/%s" .Chart.Name)) | compact | join "/" }}
{{- if $image.digest }}
{{- printf "%s@%s" $path $image.digest }}
{{- else }}
{{- /* Helm reads an unquoted number as a float, which would print as 2.026e+07. */}}
{{- $tag := ternary (int64 $image.tag) ($image.tag | default "") (kindIs "float64" $image.tag) | toString }}
{{- printf "%s:%s" $path ($tag | default .Chart.AppVersion) }}
{{- end }}
{{- end }}

{{- define "keelson.selectorLabels" -}}
app.kubernetes.io/name: {{ .Chart.Name | quote }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/component: controller
{{- end }}

{{/* Takes (list <context> <extra labels>). The chart's own win, so the selector always matches. */}}
{{- define "keelson.labelsWith" -}}
{{- $context := first . }}
{{- $own := dict
  "app.kubernetes.io/part-of" "keelson"
  "app.kubernetes.io/version" ($context.Chart.AppVersion | replace "+" "_")
  "app.kubernetes.io/managed-by" $context.Release.Service
  "helm.sh/chart" (printf "%s-%s" $context.Chart.Name $context.Chart.Version | replace "+" "_" | trunc 63 | trimAll "-._") }}
{{- merge (include "keelson.selectorLabels" $context | fromYaml) $own (last . | default dict) $context.Values.commonLabels | toYaml }}
{{- end }}

{{- define "keelson.labels" -}}
{{ include "keelson.labelsWith" (list . dict) }}
{{- end }}

{{/* The metadata of an object in the release's namespace. Takes (list <context> <extra labels>). */}}
{{- define "keelson.metadata" -}}
name: {{ include "keelson.fullname" (first .) | quote }}
namespace: {{ (first .).Release.Namespace | quote }}
labels:
  {{- include "keelson.labelsWith" . | nindent 2 }}
{{- end }}
