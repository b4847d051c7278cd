{{- $name := printf "%s-test" (include "holdfast.instance" .) }}
{{- $host := printf "%s.invalid" $name }}
{{- $throughFleet := .Values.ingressClass.enabled }}
{{- if $throughFleet }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "holdfast.metadata" (list . $name) | nindent 2 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  ingressClassName: {{ include "holdfast.ingressClass" . | quote }}
  rules:
    - host: {{ $host }}
      http:
        paths:
          - path: /healthz
            pathType: Exact
            backend:
              service: { name: {{ include "holdfast.manager" . }}, port: { name: metrics } }
{{- end }}
---
apiVersion: v1
kind: Pod
metadata:
  {{- include "holdfast.metadata" (list . $name) | nindent 2 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-weight: '1'
    # Kept after it ends, for `helm test --logs`.
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  restartPolicy: Never
  automountServiceAccountToken: false
  {{- include "holdfast.pod" . | nindent 2 }}
  containers:
    - name: test
      {{- include "holdfast.script" (list . "test.js") | nindent 6 }}
      env:
        - { name: MANAGERS, value: {{ include "holdfast.manager" . }} }
        {{- if $throughFleet }}
        - { name: FLEET, value: {{ include "holdfast.ingressFleet" . }} }
        - { name: HOST, value: {{ $host }} }
        {{- end }}
