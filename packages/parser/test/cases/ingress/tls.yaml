# A missing Secret costs its own host the certificate, and nothing else.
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
kind: Secret
metadata: { name: shop }
certificateFor: [shop.test, '*.shop.test']
---
kind: Ingress
metadata: { name: shop }
spec:
  ingressClassName: holdfast
  tls:
    - { hosts: [shop.test, '*.shop.test'], secretName: shop }
    - { hosts: [new.test], secretName: not-issued-yet }
  rules: [{ host: new.test }]
  defaultBackend: { service: { name: web, port: { number: 80 } } }
