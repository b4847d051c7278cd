{{- if .Values.monitoring.alerts.enabled }}
{{- $instance := include "holdfast.instance" . }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "holdfast.metadata" (list . $instance .Values.monitoring.labels) | nindent 2 }}
spec:
  {{- .Files.Get "files/alerts.yaml" | replace `job="holdfast"` (printf "job=%q" $instance) | nindent 2 }}
{{- end }}
