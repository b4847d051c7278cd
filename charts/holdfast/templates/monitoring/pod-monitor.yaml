{{- if .Values.monitoring.podMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "holdfast.metadata" (list . (include "holdfast.instance" .) .Values.monitoring.labels) | nindent 2 }}
spec:
  namespaceSelector: { any: true }
  selector:
    matchLabels:
      {{- include "holdfast.selector" . | nindent 6 }}
  podMetricsEndpoints:
    - port: metrics
      interval: {{ .Values.monitoring.podMonitor.interval }}
      relabelings:
        - { action: replace, sourceLabels: [__meta_kubernetes_pod_label_holdfast_dev_instance], targetLabel: job }
        - { action: replace, sourceLabels: [__meta_kubernetes_pod_label_holdfast_dev_fleet], targetLabel: deployment }
{{- end }}
