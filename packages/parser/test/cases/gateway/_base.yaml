# What every case in this folder starts from.
kind: GatewayClass
metadata: { name: holdfast }
spec: { controllerName: holdfast.dev/gateway-controller }
---
kind: Gateway
metadata: { name: edge }
spec:
  gatewayClassName: holdfast
  listeners: [{ name: http, protocol: HTTP, port: 80 }]
---
kind: Service
metadata: { name: web }
spec: { ports: [{ name: http, port: 80 }] }
---
kind: EndpointSlice
metadata: { name: web-1, labels: { kubernetes.io/service-name: web } }
addressType: IPv4
ports: [{ name: http, port: 8080 }]
endpoints: [{ addresses: [10.0.0.1] }]
---
kind: Service
metadata: { name: api }
spec: { ports: [{ name: http, port: 80 }] }
---
kind: EndpointSlice
metadata: { name: api-1, labels: { kubernetes.io/service-name: api } }
addressType: IPv4
ports: [{ name: http, port: 8080 }]
endpoints: [{ addresses: [10.0.0.2] }]
