# TCP and UDP ports from a FleetConfig. One has no Service, and one is the proxy's own.
kind: IngressClass
metadata: { name: holdfast }
spec:
  controller: holdfast.dev/ingress-controller
  parameters: { apiGroup: holdfast.dev, kind: FleetConfig, name: edge }
---
kind: FleetConfig
metadata: { namespace: holdfast, name: edge }
spec:
  tcpServices:
    - { port: 22, service: { namespace: git, name: ssh, port: 22 }, sendProxyProtocol: true }
    - { port: 25, service: { namespace: mail, name: absent, port: smtp } }
    - { port: 443, service: { namespace: git, name: ssh, port: 22 } }
    - { port: 2222, service: { namespace: git, name: ssh, port: ssh }, acceptProxyProtocol: true }
  udpServices:
    - { port: 22, service: { namespace: git, name: ssh, port: mosh } }
---
kind: Service
metadata: { namespace: git, name: ssh }
spec: { ports: [{ name: ssh, port: 22 }, { name: mosh, port: 60001, protocol: UDP }] }
---
kind: EndpointSlice
metadata: { namespace: git, name: ssh, labels: { kubernetes.io/service-name: ssh } }
addressType: IPv4
ports: [{ name: ssh, port: 2022 }, { name: mosh, port: 60001, protocol: UDP }]
endpoints: [{ addresses: [10.0.0.1] }]
