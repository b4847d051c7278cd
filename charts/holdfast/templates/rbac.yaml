{{- $name := include "holdfast.manager" . }}
{{- $instance := include "holdfast.instance" . }}
{{- $kinds := .Files.Get "files/generated/kinds.yaml" | fromYaml }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "holdfast.metadata" (list . $name) | nindent 2 }}
---
# Kinds that have no namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels:
    {{- include "holdfast.labels" . | nindent 4 }}
rules:
  {{- toYaml $kinds.clusterRules | nindent 2 }}
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list, watch]
  # For the zone of each proxy, by which it follows a Service's trafficDistribution.
  - apiGroups: ['']
    resources: [nodes]
    verbs: [get]
  # For the finalizer, on each class that names this controller.
  - apiGroups: [gateway.networking.k8s.io]
    resources: [gatewayclasses]
    verbs: [get, patch]
  - apiGroups: [holdfast.dev]
    resources: [upgradeplans]
    verbs: [get]
  {{- if include "holdfast.webhookEnabled" . }}
  # For its caBundle and its path.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    resourceNames: [{{ include "holdfast.webhook" . }}]
    verbs: [list, watch, patch]
  {{- end }}
  {{- if .Values.gatewayClass.enabled }}
  - apiGroups: [gateway.networking.k8s.io]
    resources: [gatewayclasses]
    resourceNames: [{{ include "holdfast.gatewayClass" . | quote }}]
    verbs: [create]
  # This role owns that class, so that the class goes when the release does.
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: [{{ $name }}]
    verbs: [get]
  {{- end }}
---
# Bound in each watched namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}-watched
  labels:
    {{- include "holdfast.labels" . | nindent 4 }}
rules:
  {{- toYaml $kinds.namespacedRules | nindent 2 }}
  - apiGroups: ['']
    resources: [pods]
    verbs: [list, watch]
  - apiGroups: ['']
    resources: [events]
    verbs: [create, patch]
  # A Gateway's fleet, with its admin credentials, lives in the Gateway's namespace.
  - apiGroups: ['']
    resources: [services, secrets]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [apps]
    resources: [deployments, daemonsets]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list, watch, create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "holdfast.metadata" (list . $name) | nindent 2 }}
rules:
  # A create carries no name that RBAC could check.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [{{ $instance }}-leader]
    verbs: [get, list, watch, update]
  # The copies of its classes, by which a deleted one is still served.
  - apiGroups: ['']
    resources: [configmaps]
    resourceNames: [{{ $instance }}-classes]
    verbs: [create, patch]
  # The Jobs with which an UpgradePlan verifies each fleet.
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, create]

{{- $bindings := list (dict "kind" "ClusterRole" "role" $name) (dict "kind" "Role" "role" $name "namespace" .Release.Namespace) }}
{{- if .Values.watchNamespaces }}
{{- $bindings = append $bindings (dict "kind" "Role" "role" (printf "%s-events" $name) "namespace" "default") }}
---
# Kubernetes keeps Events about classes and CRDs in this namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}-events
  namespace: default
  labels:
    {{- include "holdfast.labels" . | nindent 4 }}
rules:
  - apiGroups: ['']
    resources: [events]
    verbs: [create, patch]
{{- end }}
{{- range include "holdfast.watchedNamespaces" . | splitList "," }}
{{- $bindings = append $bindings (dict "kind" "ClusterRole" "role" (printf "%s-watched" $name) "namespace" .) }}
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
  labels:
    {{- include "holdfast.labels" $ | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: {{ .kind }}, name: {{ .role }} }
subjects:
  - { kind: ServiceAccount, name: {{ $name }}, namespace: {{ quote $.Release.Namespace }} }
{{- end }}
