# docs/configuration.md describes each value. values.schema.json refuses any other key.

# Names this installation's objects, Lease, controllers and classes. By default, the release's name.
instance: ''

image:
  repository: localhost/holdfast
  tag: '' # the chart's appVersion
  pullPolicy: IfNotPresent
  pullSecrets: []

# Empty means all namespaces. The release's own is always watched.
watchNamespaces: []
allowExternalName: false
reservedHosts: {} # such as {shop.example: [shop], '*.corp.example': [it, hr]}
requireReferenceGrants: false # for an auth-url in another namespace
defaultCertificate: '' # NAMESPACE/NAME of a TLS Secret

adoptNginx:
  className: '' # an IngressClass of ingress-nginx, to be served by a fleet of its own
  configMap: ingress-nginx/ingress-nginx-controller
  tcpServices: '' # NAMESPACE/NAME, as in its --tcp-services-configmap
  udpServices: '' # and in its --udp-services-configmap
  writeStatus: false # only once ingress-nginx has stopped writing it
  strictHosts: false # only a host's first namespace decides for the whole host

ingressClass:
  enabled: true
  name: '' # the instance's name
  default: false
  fleet: {} # the spec of a FleetConfig, such as {replicas: 3}

gatewayClass:
  enabled: true
  name: '' # the instance's name
  fleet: {}

manager:
  replicas: 2
  logLevel: info
  startupTimeout: 60s
  requiredCrds: []
  syncMode: auto
  pollInterval: 5s
  leaseDuration: 15s
  renewDeadline: 10s
  retryPeriod: 2s
  extraArgs: []
  extraEnv: []
  resources:
    requests: { cpu: 100m, memory: 192Mi }
  podAnnotations: {}
  podLabels: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  topologySpreadConstraints: [] # over nodes and zones, where the cluster has room
  priorityClassName: ''

webhook:
  enabled: true # shows mistakes as warnings at `kubectl apply`
  refuse: false # also refuses an edit that would close a route

networkPolicy:
  enabled: false
  metricsFrom: [] # NetworkPolicy peers that may scrape; empty means every pod

monitoring:
  labels: {} # for the PodMonitor and the PrometheusRule, so that your Prometheus selects them
  podMonitor:
    enabled: false
    interval: 30s
  alerts:
    enabled: false
  dashboard:
    enabled: false
    labels: { grafana_dashboard: '1' }
