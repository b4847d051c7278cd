# The suite keeps a dozen Gateways and two dozen backends on one small node.
manager:
  replicas: 1
ingressClass:
  enabled: false
gatewayClass:
  fleet:
    replicas: 1
    resources:
      requests: { cpu: 10m, memory: 64Mi }
