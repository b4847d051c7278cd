{{- /*
Fleets outlive their classes, and finalizers the manager. This removes them once the manager has
lost its rights, so that nothing puts them back. `helm uninstall --no-hooks` keeps them.
*/}}
{{- define "holdfast.afterUninstall" -}}
annotations:
  helm.sh/hook: post-delete
  helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
{{- end }}
{{- $instance := include "holdfast.instance" . }}
{{- $name := printf "%s-remove-fleets" $instance }}
{{- $kinds := .Files.Get "files/generated/kinds.yaml" | fromYaml }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "holdfast.metadata" (list . $name) | nindent 2 }}
  {{- include "holdfast.afterUninstall" . | nindent 2 }}
---
# Bound in each watched namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  {{- include "holdfast.afterUninstall" . | nindent 2 }}
rules:
  {{- toYaml $kinds.uninstallRules | nindent 2 }}
  - { apiGroups: [''], resources: [services, secrets], verbs: [deletecollection] }
  - { apiGroups: [apps], resources: [deployments, daemonsets], verbs: [list, deletecollection] }
  - { apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [deletecollection] }
  - { apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [deletecollection] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}-classes
  {{- include "holdfast.afterUninstall" . | nindent 2 }}
rules:
  - { apiGroups: [gateway.networking.k8s.io], resources: [gatewayclasses], verbs: [list, patch] }
  - { apiGroups: [gateway.networking.k8s.io], resources: [gatewayclasses/status], verbs: [patch] }
  - { apiGroups: [networking.k8s.io], resources: [ingressclasses], verbs: [list] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "holdfast.metadata" (list . (printf "%s-own" $name)) | nindent 2 }}
  {{- include "holdfast.afterUninstall" . | nindent 2 }}
rules:
  - { apiGroups: [''], resources: [pods], verbs: [list] }
  - { apiGroups: [''], resources: [configmaps], resourceNames: [{{ $instance }}-classes], verbs: [get, delete] }

{{- $bindings := list (dict "kind" "ClusterRole" "role" (printf "%s-classes" $name)) (dict "kind" "Role" "role" (printf "%s-own" $name) "namespace" .Release.Namespace) }}
{{- range include "holdfast.watchedNamespaces" . | splitList "," }}
{{- $bindings = append $bindings (dict "kind" "ClusterRole" "role" $name "namespace" .) }}
{{- end }}
{{- range $bindings }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ if not .namespace }}Cluster{{ end }}RoleBinding
metadata:
  name: {{ .role }}
  {{- with .namespace }}
  namespace: {{ quote . }}
  {{- end }}
  {{- include "holdfast.afterUninstall" $ | nindent 2 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: {{ .kind }}, name: {{ .role }} }
subjects:
  - { kind: ServiceAccount, name: {{ $name }}, namespace: {{ quote $.Release.Namespace }} }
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
            - { name: INSTANCE, value: {{ quote $instance }} }
            - { name: NAMESPACE, value: {{ quote .Release.Namespace }} }
            - { name: GATEWAY_CONTROLLER, value: {{ include "holdfast.controller" (list . "gateway") }} }
            - { name: GATEWAY_CLASS, value: {{ ternary (include "holdfast.gatewayClass" .) "" .Values.gatewayClass.enabled | quote }} }
            - { name: INGRESS_CLASS, value: {{ ternary (include "holdfast.ingressClass" .) "" .Values.ingressClass.enabled | quote }} }
            - { name: ADOPTED_CLASS, value: {{ quote .Values.adoptNginx.className }} }
            - { name: CLASS_WITH_FOREIGN_STATUS, value: {{ ternary "" .Values.adoptNginx.className .Values.adoptNginx.writeStatus | quote }} }
            - { name: NAMESPACES, value: {{ include "holdfast.watchedNamespaces" . | quote }} }
            - { name: SHARED_STATUSES, value: {{ toJson $kinds.sharedStatuses | quote }} }
            - { name: NODE_EXTRA_CA_CERTS, value: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt }
