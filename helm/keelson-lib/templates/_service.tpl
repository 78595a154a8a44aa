{{/*
Renders a whole service. Takes (list <root context> <template name>), where the named template
yields YAML with any of these keys:

  args, env, volumes, volumeMounts  Added to the container.
  rules            Rights on watched objects: cluster-wide, or in each of watchNamespaces.
  events           If false, `rules` come without the right to record Events.
  clusterRules     Rights that are always cluster-wide.
  namespaceRules   Rights in one namespace, by its name.
  leaseName, leaseNamespace  Where the Lease is unless values say otherwise. Default: the release's.
  crds             Names of the CRDs to install. Default: every file in generated/.
  workload         If false, only the CRDs, the ServiceAccount and the roles above are rendered.
*/}}
{{- define "keelson.service" -}}
{{- $root := first . }}
{{- $service := include (last .) $root | fromYaml }}
{{- with $service.Error }}{{ fail (printf "template %s does not yield YAML: %s" (last $) .) }}{{ end }}
{{- $context := dict "Values" $root.Values "Release" $root.Release "Chart" $root.Chart "Files" $root.Files "service" $service "workload" (dig "workload" true $service) }}
{{- include "keelson.crds" $context }}
{{- include "keelson.serviceAccount" $context }}
{{- if $root.Values.rbac.create }}
{{- include "keelson.rbac" $context }}
{{- end }}
{{- if $context.workload }}
{{- include "keelson.checkValues" $context }}
{{- include "keelson.deployment" $context }}
{{- include "keelson.podDisruptionBudget" $context }}
{{- include "keelson.networkPolicy" $context }}
{{- include "keelson.podMonitor" $context }}
{{- include "keelson.prometheusRule" $context }}
{{- end }}
{{- end }}

{{/* What the schema cannot say: values that are each valid, but wrong together. */}}
{{- define "keelson.checkValues" -}}
{{- $values := .Values }}
{{- if and (gt (int $values.replicas) 1) (not $values.leaderElection.enabled) }}
{{- fail "replicas above 1 would all write at once: set leaderElection.enabled=true, or replicas=1" }}
{{- end }}
{{- if and $values.nats.url (not $values.clusterName) }}
{{- fail "nats.url needs clusterName: set it to this cluster's name on the bus" }}
{{- end }}
{{- if contains "@" $values.nats.url }}
{{- fail "nats.url holds credentials, which anyone who can read the Deployment would see: put them in a Secret and set nats.auth.secretName" }}
{{- end }}
{{- if and $values.nats.tls.mutual (not $values.nats.tls.secretName) }}
{{- fail "nats.tls.mutual needs nats.tls.secretName: set it to a Secret with tls.crt and tls.key" }}
{{- end }}
{{- if and $values.metrics.podMonitor.enabled (not $values.metrics.enabled) }}
{{- fail "metrics.podMonitor.enabled has nothing to scrape: set metrics.enabled=true" }}
{{- end }}
{{- if and $values.metrics.enabled (eq (int $values.metrics.port) (int $values.health.port)) }}
{{- fail "metrics.port and health.port are the same: change one" }}
{{- end }}
{{- if and (not $values.serviceAccount.create) (not $values.serviceAccount.name) }}
{{- fail "serviceAccount.create=false needs serviceAccount.name: set it to the account to run as" }}
{{- end }}
{{- end }}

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
