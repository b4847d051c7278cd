{{- if .Values.monitoring.dashboard.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "holdfast.metadata" (list . (printf "%s-dashboard" (include "holdfast.instance" .))) | nindent 2 }}
    {{- with .Values.monitoring.dashboard.labels }}{{ toYaml . | nindent 4 }}{{ end }}
data:
  holdfast.json: |
    {{- .Files.Get "files/dashboard.json" | nindent 4 }}
{{- end }}
