{{- if include "holdfast.webhookEnabled" . }}
{{- $instance := include "holdfast.instance" . }}
{{- $name := include "holdfast.webhook" . }}
{{- $kinds := .Files.Get "files/generated/kinds.yaml" | fromYaml }}
apiVersion: v1
kind: Service
metadata:
  {{- include "holdfast.metadata" (list . $name) | nindent 2 }}
spec:
  selector:
    {{- include "holdfast.managerSelector" . | nindent 4 }}
  ports:
    - { name: webhook, port: 443, targetPort: webhook }
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: {{ $name }}
  labels:
    {{- include "holdfast.labels" . | nindent 4 }}
webhooks:
  - name: {{ $instance }}.webhook.holdfast.dev
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Ignore
    timeoutSeconds: 2
    # The leader adds caBundle and service.path. An upgrade keeps them, since they are not set here.
    clientConfig:
      service: { namespace: {{ quote .Release.Namespace }}, name: {{ $name }}, port: 443 }
    {{- with include "holdfast.watchedNamespaces" . }}
    namespaceSelector:
      matchExpressions:
        - { key: kubernetes.io/metadata.name, operator: In, values: {{ splitList "," . | toJson }} }
    {{- end }}
    rules:
      {{- range $kinds.reviewed }}
      - {{ merge (dict "operations" (list "CREATE" "UPDATE") "scope" "Namespaced") . | toJson }}
      {{- end }}
{{- end }}
