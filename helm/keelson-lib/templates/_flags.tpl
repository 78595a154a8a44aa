{{/* The flags that every service takes. An empty value leaves the flag out, and its default in force. */}}
{{- define "keelson.args" -}}
{{- $values := .Values }}
{{- $nats := $values.nats }}
{{- $flags := dict
  "log-level" $values.logLevel
  "cluster-name" $values.clusterName
  "max-concurrent-reconciles" (int $values.maxConcurrentReconciles)
  "health-probe-bind-address" (printf ":%d" (int $values.health.port))
  "metrics-bind-address" (ternary (printf ":%d" (int $values.metrics.port)) "0" $values.metrics.enabled) }}

{{- if $values.kubeconfig.secretName }}
{{- $_ := set $flags "kubeconfig" (printf "/var/run/keelson/kubeconfig/%s" $values.kubeconfig.key) }}
{{- end }}

{{- with $values.leaderElection }}
{{- if .enabled }}
- --leader-elect
{{- $_ := set $flags "leader-election-id" (include "keelson.leaseName" $) }}
{{- $_ = set $flags "leader-election-namespace" (include "keelson.leaseNamespace" $) }}
{{- $_ = set $flags "leader-election-lease-duration" .leaseDuration }}
{{- $_ = set $flags "leader-election-renew-deadline" .renewDeadline }}
{{- $_ = set $flags "leader-election-retry-period" .retryPeriod }}
{{- end }}
{{- end }}

{{- if $nats.url }}
{{- $_ := set $flags "nats-url" $nats.url }}
{{- $_ = set $flags "nats-allow-plain-text" $nats.allowPlainText }}
{{- $_ = set $flags "nats-inbox-prefix" $nats.inboxPrefix }}
{{- $_ = set $flags "nats-jetstream-api-prefix" $nats.jetstreamApiPrefix }}
{{- if include "keelson.natsAuthIsFile" . }}
{{- $_ = set $flags (printf "nats-%s-file" $nats.auth.method) (printf "/var/run/keelson/nats-auth/%s" (include "keelson.natsAuthKey" .)) }}
{{- end }}
{{- if and $nats.tls.secretName $nats.tls.caKey }}
{{- $_ = set $flags "nats-tls-ca-file" (printf "/var/run/keelson/nats-tls/%s" $nats.tls.caKey) }}
{{- end }}
{{- if $nats.tls.mutual }}
{{- $_ = set $flags "nats-tls-cert-file" "/var/run/keelson/nats-tls/tls.crt" }}
{{- $_ = set $flags "nats-tls-key-file" "/var/run/keelson/nats-tls/tls.key" }}
{{- end }}
{{- end }}

{{- range $flag, $value := $flags }}
{{- if $value }}
- {{ printf "--%s=%v" $flag $value | quote }}
{{- end }}
{{- end }}
{{- range uniq $values.watchNamespaces }}
- {{ printf "--watch-namespace=%s" . | quote }}
{{- end }}
{{- end }}

{{- define "keelson.env" -}}
- {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
- {name: POD_UID, valueFrom: {fieldRef: {fieldPath: metadata.uid}}}
- {name: POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
{{- /* Left alone, V8 doubles the young heap at some point under load, which gains nothing here. */}}
- name: NODE_OPTIONS
  value: --max-semi-space-size=8{{ with include "keelson.heapLimit" . }} --max-old-space-size={{ . }}{{ end }}
{{- $auth := .Values.nats.auth }}
{{- if and .Values.nats.url $auth.secretName }}
{{- $key := include "keelson.natsAuthKey" . }}
{{- $variables := dict
  "password" (dict "KEELSON_NATS_USER" "username" "KEELSON_NATS_PASSWORD" $key)
  "token" (dict "KEELSON_NATS_TOKEN" $key) }}
{{- range $name, $key := get $variables $auth.method | default dict }}
- name: {{ $name }}
  valueFrom: {secretKeyRef: {name: {{ quote $auth.secretName }}, key: {{ quote $key }}}}
{{- end }}
{{- end }}
{{- end }}

{{/* The Secrets that the flags above point into, by their folder under /var/run/keelson. */}}
{{- define "keelson.secretMounts" -}}
{{- with .Values.kubeconfig.secretName }}
kubeconfig: {{ quote . }}
{{- end }}
{{- if .Values.nats.url }}
{{- if include "keelson.natsAuthIsFile" . }}
nats-auth: {{ quote .Values.nats.auth.secretName }}
{{- end }}
{{- with .Values.nats.tls.secretName }}
nats-tls: {{ quote . }}
{{- end }}
{{- end }}
{{- end }}

{{- define "keelson.natsAuthKey" -}}
{{ .Values.nats.auth.key | default .Values.nats.auth.method }}
{{- end }}

{{- define "keelson.natsAuthIsFile" -}}
{{ if and .Values.nats.auth.secretName (has .Values.nats.auth.method (list "creds" "nkey")) }}true{{ end }}
{{- end }}
