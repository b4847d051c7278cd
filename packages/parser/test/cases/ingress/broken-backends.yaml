# Every broken path answers 503 in its own place, and says why.
kind: IngressClass
metadata: { name: holdfast }
spec: { controller: holdfast.dev/ingress-controller }
---
kind: Service
metadata: { name: idle }
spec: { ports: [{ name: http, port: 80 }, { name: dns, port: 53, protocol: UDP }] }
---
kind: Service
metadata: { name: outside }
spec: { type: ExternalName, externalName: db.example }
---
kind: Ingress
metadata: { name: shop }
spec:
  ingressClassName: holdfast
  rules:
    - http:
        paths:
          - {
              path: /a,
              pathType: Prefix,
              backend: { service: { name: gone, port: { number: 80 } } },
            }
          - {
              path: /b,
              pathType: Prefix,
              backend: { service: { name: idle, port: { number: 53 } } },
            }
          - {
              path: /c,
              pathType: Prefix,
              backend: { service: { name: idle, port: { number: 80 } } },
            }
          - {
              path: /d,
              pathType: Prefix,
              backend: { service: { name: outside, port: { number: 80 } } },
            }
          - { path: /e, pathType: Prefix, backend: { resource: { kind: Bucket, name: assets } } }
