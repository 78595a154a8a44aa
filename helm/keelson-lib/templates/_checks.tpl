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
