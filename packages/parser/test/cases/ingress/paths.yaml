# Each type of path and of host, and a port by number and by name.
kind: IngressClass
metadata: { name: holdfast }
spec: { controller: holdfast.dev/ingress-controller }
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
kind: Ingress
metadata: { name: shop, creationTimestamp: '2025-01-01T00:00:00Z' }
spec:
  ingressClassName: holdfast
  rules:
    - host: shop.test
      http:
        paths:
          - path: /cart/
            pathType: Prefix
            backend: &web { service: { name: web, port: { number: 80 } } }
          - { path: /cart/, pathType: Exact, backend: *web }
    - host: '*.shop.test'
      http: { paths: [{ path: /img, pathType: ImplementationSpecific, backend: *web }] }
    - http:
        paths:
          - path: /
            pathType: Prefix
            backend: { service: { name: web, port: { name: http } } }
