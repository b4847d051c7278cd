{{- /*
A Gateway's fleet is owned by that Gateway, which outlives the release. This runs once the manager
has lost its rights, so that nothing puts the fleets back. `helm uninstall --no-hooks` keeps them.
*/}}
{{- define "holdfast.afterUninstall" -}}
annotations:
  helm.sh/hook: post-delete
  helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
{{- end }}
{{- if .Values.gatewayClass.enabled }}
{{- $name := printf "%s-remove-fleets" (include "holdfast.instance" .) }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "holdfast.metadata" (list . $name) | nindent 2 }}
  {{- include "holdfast.afterUninstall" . | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  {{- include "holdfast.afterUninstall" . | nindent 2 }}
rules:
  - { apiGroups: [gateway.networking.k8s.io], resources: [gateways], verbs: [list] }
  - { apiGroups: [''], resources: [services, secrets], verbs: [deletecollection] }
  - { apiGroups: [apps], resources: [deployments], verbs: [list, deletecollection] }
  - { apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [deletecollection] }
{{- range include "holdfast.watchedNamespaces" . | splitList "," }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ if not . }}Cluster{{ end }}RoleBinding
metadata:
  name: {{ $name }}
  {{- with . }}
  namespace: {{ . }}
  {{- end }}
  {{- include "holdfast.afterUninstall" $ | nindent 2 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }} }
subjects:
  - { kind: ServiceAccount, name: {{ $name }}, namespace: {{ $.Release.Namespace }} }
{{- end }}
---
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "holdfast.metadata" (list . $name) | nindent 2 }}
  {{- include "holdfast.afterUninstall" . | nindent 2 }}
    helm.sh/hook-weight: '1'
spec:
  backoffLimit: 3
  activeDeadlineSeconds: 240
  template:
    spec:
      serviceAccountName: {{ $name }}
      restartPolicy: Never
      {{- include "holdfast.pod" . | nindent 6 }}
      containers:
        - name: remove-fleets
          {{- include "holdfast.script" (list . "remove-fleets.js") | nindent 10 }}
          env:
            - { name: INSTANCE, value: {{ include "holdfast.instance" . | quote }} }
            - { name: GATEWAY_CLASS, value: {{ include "holdfast.gatewayClass" . | quote }} }
            - { name: NAMESPACES, value: {{ include "holdfast.watchedNamespaces" . | quote }} }
            - { name: NODE_EXTRA_CA_CERTS, value: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt }
{{- end }}
