{{- $instance := include "holdfast.instance" . }}
{{- if .Values.ingressClass.enabled }}
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata:
  name: {{ include "holdfast.ingressClass" . | quote }}
  labels:
    {{- include "holdfast.labels" . | nindent 4 }}
  annotations:
    ingressclass.kubernetes.io/is-default-class: {{ quote .Values.ingressClass.default }}
spec:
  controller: {{ include "holdfast.controller" (list . "ingress") }}
  {{- if .Values.ingressClass.fleet }}
  parameters:
    apiGroup: holdfast.dev
    kind: FleetConfig
    scope: Namespace
    namespace: {{ quote .Release.Namespace }}
    name: {{ $instance }}-ingresses
  {{- end }}
{{- end }}

{{- range $suffix, $class := dict "ingresses" .Values.ingressClass "gateways" .Values.gatewayClass }}
{{- /* Helm does not delete a GatewayClass that is disabled, so that one keeps its FleetConfig. */}}
{{- if and $class.fleet (or $class.enabled (eq $suffix "gateways")) }}
---
apiVersion: holdfast.dev/v1alpha1
kind: FleetConfig
metadata:
  {{- include "holdfast.metadata" (list $ (printf "%s-%s" $instance $suffix)) | nindent 2 }}
spec:
  {{- toYaml $class.fleet | nindent 2 }}
{{- end }}
{{- end }}
