{{- if .Values.monitoring.alerts.enabled }}
{{- $instance := include "holdfast.instance" . }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "holdfast.metadata" (list . $instance) | nindent 2 }}
    {{- with .Values.monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  {{- .Files.Get "files/alerts.yaml" | replace `job="holdfast"` (printf "job=%q" $instance) | nindent 2 }}
{{- end }}
