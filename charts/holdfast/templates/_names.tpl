{{- define "holdfast.instance" -}}
{{- $instance := .Values.instance | default .Release.Name -}}
{{- if not (regexMatch "^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$" $instance) -}}
{{- fail (printf "%q cannot name an installation: set `instance` to a DNS label of at most 40 characters that starts with a letter" $instance) -}}
{{- end -}}
{{- $instance -}}
{{- end }}

{{- define "holdfast.manager" -}}
{{ include "holdfast.instance" . }}-manager
{{- end }}

{{- define "holdfast.webhook" -}}
{{ include "holdfast.instance" . }}-webhook
{{- end }}

{{/* Empty if it is off. `helm upgrade --reuse-values` from 0.1.0 has no `webhook` among its values. */}}
{{- define "holdfast.webhookEnabled" -}}
{{- if dig "enabled" true (.Values.webhook | default dict) }}true{{ end -}}
{{- end }}

{{- define "holdfast.ingressClass" -}}
{{ .Values.ingressClass.name | default (include "holdfast.instance" .) }}
{{- end }}

{{- define "holdfast.gatewayClass" -}}
{{ .Values.gatewayClass.name | default (include "holdfast.instance" .) }}
{{- end }}

{{/* Given (list ROOT "ingress") or (list ROOT "gateway"). */}}
{{- define "holdfast.controller" -}}
{{- $instance := include "holdfast.instance" (first .) -}}
holdfast.dev/{{ if ne $instance "holdfast" }}{{ $instance }}-{{ end }}{{ last . }}-controller
{{- end }}

{{- define "holdfast.image" -}}
{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end }}

{{/* Separated by commas. Empty means all, so a range over its split runs once, with no namespace. */}}
{{- define "holdfast.watchedNamespaces" -}}
{{- if .Values.watchNamespaces }}{{ append .Values.watchNamespaces .Release.Namespace | uniq | join "," }}{{ end -}}
{{- end }}

{{/* Selects this installation's pods, the proxies that its manager makes included. */}}
{{- define "holdfast.selector" -}}
app.kubernetes.io/name: holdfast
holdfast.dev/instance: {{ include "holdfast.instance" . | quote }}
{{- end }}

{{- define "holdfast.managerSelector" -}}
{{ include "holdfast.selector" . }}
app.kubernetes.io/component: manager
{{- end }}

{{- define "holdfast.labels" -}}
{{ include "holdfast.selector" . }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end }}

{{/* The metadata of an object in the release's namespace, given (list ROOT NAME) and perhaps further labels. */}}
{{- define "holdfast.metadata" -}}
{{- $root := first . -}}
{{- $further := index (append . dict) 2 | default dict -}}
name: {{ index . 1 | quote }}
namespace: {{ quote $root.Release.Namespace }}
labels:
  {{- merge (dict) $further (include "holdfast.labels" $root | fromYaml) | toYaml | nindent 2 }}
{{- end }}

{{/* The Deployment and Service of the chart's IngressClass, as the manager's naming.ts has them. */}}
{{- define "holdfast.ingressFleet" -}}
{{- $instance := include "holdfast.instance" . -}}
{{- $class := include "holdfast.ingressClass" . -}}
{{- $readable := printf "%s-%s" $instance $class | replace "." "-" | trunc 40 | trimAll "-" -}}
{{ $readable }}-{{ printf "%s/ingress/%s" $instance $class | sha256sum | trunc 8 }}
{{- end }}
