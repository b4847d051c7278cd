{{/* What every pod of the chart shares: the restricted Pod Security level, and where it may run. */}}
{{- define "holdfast.pod" -}}
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  seccompProfile: { type: RuntimeDefault }
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- range $field, $value := pick .Values.manager "nodeSelector" "tolerations" "priorityClassName" }}
{{- if $value }}
{{ $field }}: {{ toJson $value }}
{{- end }}
{{- end }}
{{- end }}

{{- define "holdfast.container" -}}
image: {{ include "holdfast.image" . | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
{{- end }}

{{/* A container that runs one of the scripts in files/, given (list ROOT FILE). */}}
{{- define "holdfast.script" -}}
{{- $root := first . -}}
{{ include "holdfast.container" $root }}
resources:
  requests: { cpu: 10m, memory: 64Mi }
  limits: { memory: 256Mi }
command:
  - node
  - --input-type=module
  - --eval
  - |
    {{- $root.Files.Get (printf "files/%s" (last .)) | nindent 4 }}
{{- end }}
