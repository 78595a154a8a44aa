{{- define "keelson.deployment" -}}
{{- $values := .Values }}
{{- $secrets := include "keelson.secretMounts" . | fromYaml }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "keelson.metadata" (list . dict) | nindent 2 }}
spec:
  replicas: {{ int $values.replicas }}
  {{- if $values.leaderElection.enabled }}
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  {{- else }}
  {{- /* With no Lease to share, the old pod must go before the new one starts. */}}
  strategy: {type: Recreate}
  {{- end }}
  selector:
    matchLabels:
      {{- include "keelson.selectorLabels" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "keelson.labelsWith" (list . $values.podLabels) | nindent 8 }}
      annotations:
        {{- merge (dict "checksum/secrets" (include "keelson.secretsChecksum" .)) $values.podAnnotations | toYaml | nindent 8 }}
    spec:
      serviceAccountName: {{ include "keelson.serviceAccountName" . | quote }}
      automountServiceAccountToken: true
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ int $values.terminationGracePeriodSeconds }}
      {{- range $field, $value := pick $values "imagePullSecrets" "priorityClassName" "nodeSelector" "affinity" "tolerations" "topologySpreadConstraints" }}
      {{- if $value }}
      {{ $field }}: {{ toJson $value }}
      {{- end }}
      {{- end }}
      securityContext: {{ toJson $values.podSecurityContext }}
      containers:
        - name: controller
          image: {{ include "keelson.image" . | quote }}
          imagePullPolicy: {{ $values.image.pullPolicy }}
          args:
            {{- concat (include "keelson.args" . | fromYamlArray) (.service.args | default list) $values.extraArgs | toYaml | nindent 12 }}
          env:
            {{- include "keelson.mergedEnv" . | nindent 12 }}
          ports:
            - {name: health, containerPort: {{ int $values.health.port }}}
            {{- if $values.metrics.enabled }}
            - {name: metrics, containerPort: {{ int $values.metrics.port }}}
            {{- end }}
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            initialDelaySeconds: 10
            periodSeconds: 20
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 5
            timeoutSeconds: 5
          resources: {{ toJson $values.resources }}
          securityContext: {{ toJson $values.containerSecurityContext }}
          {{- $mounts := concat (.service.volumeMounts | default list) $values.extraVolumeMounts }}
          {{- $volumes := concat (.service.volumes | default list) $values.extraVolumes }}
          {{- range $name, $secret := $secrets }}
          {{- $mounts = append $mounts (dict "name" $name "mountPath" (printf "/var/run/keelson/%s" $name) "readOnly" true) }}
          {{- $volumes = append $volumes (dict "name" $name "secret" (dict "secretName" $secret)) }}
          {{- end }}
          {{- with $mounts }}
          volumeMounts:
            {{- toYaml . | nindent 12 }}
          {{- end }}
      {{- with $volumes }}
      volumes:
        {{- toYaml . | nindent 8 }}
      {{- end }}
{{- end }}

{{/* One entry per name, the user's winning: server-side apply refuses a name given twice. */}}
{{- define "keelson.mergedEnv" -}}
{{- $overridden := dict }}
{{- range .Values.extraEnv }}{{ $_ := set $overridden .name true }}{{ end }}
{{- $env := list }}
{{- range concat (include "keelson.env" . | fromYamlArray) (.service.env | default list) }}
{{- if not (hasKey $overridden .name) }}{{ $env = append $env . }}{{ end }}
{{- end }}
{{- concat $env .Values.extraEnv | toYaml }}
{{- end }}

{{/*
Changes when a Secret that the pod reads is written, so that an upgrade restarts the pod. It hashes
resource versions: a hash of the content would let a reader of the Deployment guess at a password.
*/}}
{{- define "keelson.secretsChecksum" -}}
{{- $names := list .Values.nats.auth.secretName .Values.nats.tls.secretName .Values.kubeconfig.secretName }}
{{- range .service.volumes }}{{ $names = append $names (dig "secret" "secretName" "" .) }}{{ end }}
{{- $versions := dict }}
{{- range compact $names }}
{{- $_ := set $versions . (lookup "v1" "Secret" $.Release.Namespace . | dig "metadata" "resourceVersion" "") }}
{{- end }}
{{- toJson $versions | sha256sum }}
{{- end }}

{{/* Three quarters of the memory limit, in MiB: the rest is for buffers, code and the young heap. */}}
{{- define "keelson.heapLimit" -}}
{{- $limit := dig "limits" "memory" "" (.Values.resources | default dict) | toString }}
{{- $number := regexFind "^[0-9.]+([eE][+-]?[0-9]+)?" $limit }}
{{- $units := dict "" 1 "k" 1e3 "M" 1e6 "G" 1e9 "T" 1e12 "Ki" 1024 "Mi" 1048576 "Gi" 1073741824 "Ti" 1099511627776 }}
{{- if $limit }}
{{- $unit := get $units (trimPrefix $number $limit) }}
{{- $mebibytes := divf (mulf $number ($unit | default 0)) 1048576 }}
{{- if lt $mebibytes 64.0 }}
{{- fail (printf "resources.limits.memory is %q: give at least 64Mi, as in 256Mi or 1Gi" $limit) }}
{{- end }}
{{- mulf $mebibytes 0.75 | int }}
{{- end }}
{{- end }}
