{{- if .Values.monitoring.dashboard.enabled }}
{{- $instance := include "holdfast.instance" . }}
{{- $dashboard := .Files.Get "files/dashboard.json" }}
{{- if ne $instance "holdfast" }}
{{- /* Grafana keeps one dashboard for each file name and uid, so a second installation has its own. */}}
{{- $dashboard = $dashboard | replace `"uid": "holdfast"` (printf `"uid": %q` $instance) | replace `"title": "Holdfast"` (printf `"title": "Holdfast (%s)"` $instance) }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "holdfast.metadata" (list . (printf "%s-dashboard" $instance) .Values.monitoring.dashboard.labels) | nindent 2 }}
data:
  {{ $instance }}.json: |
    {{- $dashboard | nindent 4 }}
{{- end }}
