{{- $name := include "holdfast.manager" . }}
{{- $manager := .Values.manager }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "holdfast.metadata" (list . $name) | nindent 2 }}
spec:
  replicas: {{ $manager.replicas }}
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels:
      {{- include "holdfast.managerSelector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "holdfast.managerSelector" . | fromYaml) ($manager.podLabels | default dict) | toYaml | nindent 8 }}
      {{- with $manager.podAnnotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      serviceAccountName: {{ $name }}
      {{- include "holdfast.pod" . | nindent 6 }}
      {{- with $manager.affinity }}
      affinity: {{ toJson . }}
      {{- end }}
      topologySpreadConstraints:
        {{- with $manager.topologySpreadConstraints }}
        {{- toYaml . | nindent 8 }}
        {{- else }}
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              {{- include "holdfast.managerSelector" $ | nindent 14 }}
        {{- end }}
        {{- end }}
      containers:
        - name: manager
          {{- include "holdfast.container" . | nindent 10 }}
          args:
            - manager
            - --instance={{ include "holdfast.instance" . }}
            - --namespace={{ .Release.Namespace }}
            - --listen=:8080
            - --log-level={{ $manager.logLevel }}
            - --startup-timeout={{ $manager.startupTimeout }}
            - --sync-mode={{ $manager.syncMode }}
            - --poll-interval={{ $manager.pollInterval }}
            - --lease-duration={{ $manager.leaseDuration }}
            - --renew-deadline={{ $manager.renewDeadline }}
            - --retry-period={{ $manager.retryPeriod }}
            - --proxy-image={{ include "holdfast.image" . }}
            - --proxy-image-pull-policy={{ .Values.image.pullPolicy }}
            {{- range .Values.image.pullSecrets }}
            - --proxy-image-pull-secret={{ . }}
            {{- end }}
            {{- range include "holdfast.watchedNamespaces" . | splitList "," | compact }}
            - --watch-namespace={{ . }}
            {{- end }}
            {{- range $manager.requiredCrds }}
            - --require-crd={{ . }}
            {{- end }}
            {{- if .Values.allowExternalName }}
            - --allow-external-name
            {{- end }}
            {{- range $host, $namespaces := .Values.reservedHosts }}
            {{- range $namespaces }}
            - --reserve-host={{ $host }}={{ . }}
            {{- end }}
            {{- end }}
            {{- if .Values.requireReferenceGrants }}
            - --require-reference-grants
            {{- end }}
            {{- with .Values.defaultCertificate }}
            - --default-certificate={{ . }}
            {{- end }}
            {{- with .Values.adoptNginx.className }}
            - --adopt-nginx-class={{ . }}
            - --adopt-nginx-config={{ $.Values.adoptNginx.configMap }}
            {{- with $.Values.adoptNginx.tcpServices }}
            - --adopt-nginx-tcp-services={{ . }}
            {{- end }}
            {{- with $.Values.adoptNginx.udpServices }}
            - --adopt-nginx-udp-services={{ . }}
            {{- end }}
            {{- if $.Values.adoptNginx.strictHosts }}
            - --adopt-nginx-strict-hosts
            {{- end }}
            {{- if $.Values.adoptNginx.writeStatus }}
            - --adopt-nginx-status
            {{- end }}
            {{- end }}
            {{- if .Values.gatewayClass.enabled }}
            {{- /* The manager makes the class, since its CRD may arrive after the install. */}}
            - --gateway-class={{ include "holdfast.gatewayClass" . }}
            - --gateway-class-owner={{ $name }}
            {{- if .Values.gatewayClass.fleet }}
            - --gateway-class-parameters={{ include "holdfast.instance" . }}-gateways
            {{- end }}
            {{- end }}
            {{- range $manager.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            - name: NODE_NAME
              valueFrom: { fieldRef: { fieldPath: spec.nodeName } }
            {{- if include "holdfast.webhookEnabled" . }}
            {{- /* Not flags, on which an image that is pinned to 0.1.0 would exit. */}}
            - { name: HOLDFAST_WEBHOOK_LISTEN, value: ':9443' }
            {{- if (.Values.webhook).refuse }}
            - { name: HOLDFAST_WEBHOOK_REFUSE, value: 'true' }
            {{- end }}
            {{- end }}
            {{- with $manager.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - { name: metrics, containerPort: 8080 }
            {{- if include "holdfast.webhookEnabled" . }}
            - { name: webhook, containerPort: 9443 }
            {{- end }}
          {{- /* /healthz never depends on the API server, so no probe cuts the start-up gate short. */}}
          startupProbe:
            httpGet: { path: /healthz, port: metrics }
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 120
          livenessProbe:
            httpGet: { path: /healthz, port: metrics }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: metrics }
            periodSeconds: 2
            timeoutSeconds: 5
          resources: {{ toJson $manager.resources }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "holdfast.metadata" (list . $name) | nindent 2 }}
spec:
  clusterIP: None
  selector:
    {{- include "holdfast.managerSelector" . | nindent 4 }}
  ports:
    - { name: metrics, port: 8080, targetPort: metrics }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "holdfast.metadata" (list . $name) | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "holdfast.managerSelector" . | nindent 6 }}
