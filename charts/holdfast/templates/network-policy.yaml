{{- if .Values.networkPolicy.enabled }}
{{- $scrapers := .Values.networkPolicy.metricsFrom | default (list (dict "namespaceSelector" dict)) }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "holdfast.metadata" (list . (include "holdfast.manager" .)) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "holdfast.managerSelector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: metrics }]
      from:
        {{- toYaml $scrapers | nindent 8 }}
        # For `helm test`.
        - podSelector:
            matchLabels:
              {{- include "holdfast.selector" . | nindent 14 }}
    {{- if include "holdfast.webhookEnabled" . }}
    # No selector can name the API server. The webhook answers only a caller that knows its path.
    - ports: [{ port: webhook }]
    {{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "holdfast.metadata" (list . (printf "%s-proxies" (include "holdfast.instance" .))) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "holdfast.selector" . | nindent 6 }}
      app.kubernetes.io/component: proxy
  policyTypes: [Ingress]
  ingress:
    # A listener may take any port but the admin API's and that of the metrics.
    - ports: [{ port: 1, endPort: 9900 }, { port: 9903, endPort: 65535 }, { protocol: UDP }]
    - ports: [{ port: 9901 }]
      from:
        - podSelector:
            matchLabels:
              {{- include "holdfast.managerSelector" . | nindent 14 }}
    - ports: [{ port: 9902 }]
      from:
        {{- toYaml $scrapers | nindent 8 }}
{{- end }}
