{{/*
CRDs are templates, so that upgrades reach them. Helm refuses to install over an object that is not
the release's own, so a CRD that is already someone else's is left out, and used as it is.
*/}}
{{- define "keelson.crds" -}}
{{- if .Values.crds.enabled }}
{{- range $crd := include "keelson.definitions" . | fromJsonArray }}
{{- $installed := lookup $crd.apiVersion $crd.kind "" $crd.metadata.name }}
{{- $annotations := dig "metadata" "annotations" dict $installed }}
{{- $ours := and
  (eq (get $annotations "meta.helm.sh/release-name") $.Release.Name)
  (eq (get $annotations "meta.helm.sh/release-namespace") $.Release.Namespace) }}
{{- if or (not $installed) $ours }}
{{- $_ := set $crd.metadata "labels" (include "keelson.labelsWith" (list $ $crd.metadata.labels) | fromYaml) }}
{{- if $.Values.crds.keep }}
{{- $_ := set $crd.metadata "annotations" (dict
  "helm.sh/resource-policy" "keep"
  "argocd.argoproj.io/sync-options" "Prune=false,Delete=false"
  "kustomize.toolkit.fluxcd.io/prune" "disabled") }}
{{- end }}
---
{{ toYaml $crd }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}

{{/* The CRDs that this release serves, as a JSON array. */}}
{{- define "keelson.definitions" -}}
{{- $definitions := list }}
{{- range $path, $_ := .Files.Glob "generated/*.yaml" }}
{{- $crd := $.Files.Get $path | fromYaml }}
{{- if or (not (hasKey $.service "crds")) (has $crd.metadata.name $.service.crds) }}
{{- $definitions = append $definitions $crd }}
{{- end }}
{{- end }}
{{- toJson $definitions }}
{{- end }}
