# Both paths share one entry for each check. ACME's path needs no password.
kind: Secret
metadata: { name: users }
stringData: { auth: 'ann:{PLAIN}example' }
---
kind: Ingress
metadata:
  name: shop
  annotations:
    nginx.ingress.kubernetes.io/allowlist-source-range: 10.0.0.0/8, 192.0.2.7
    nginx.ingress.kubernetes.io/limit-rps: '5'
    nginx.ingress.kubernetes.io/auth-type: basic
    nginx.ingress.kubernetes.io/auth-secret: users
spec:
  ingressClassName: holdfast
  rules:
    - host: shop.test
      http:
        paths:
          - path: /
            pathType: Prefix
            backend: { service: { name: web, port: { number: 80 } } }
          - path: /.well-known/acme-challenge
            pathType: Prefix
            backend: { service: { name: api, port: { number: 80 } } }
