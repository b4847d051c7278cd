# Age decides, not the name. A trailing slash does not make a prefix another one.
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
metadata: { name: a-young, creationTimestamp: '2025-06-01T00:00:00Z' }
spec:
  ingressClassName: holdfast
  rules:
    - host: shop.test
      http:
        paths:
          - {
              path: /api/,
              pathType: Prefix,
              backend: { service: { name: web, port: { number: 80 } } },
            }
---
kind: Ingress
metadata: { name: b-old, creationTimestamp: '2025-01-01T00:00:00Z' }
spec:
  ingressClassName: holdfast
  rules:
    - host: shop.test
      http:
        paths:
          - {
              path: /api,
              pathType: Prefix,
              backend: { service: { name: web, port: { number: 80 } } },
            }
