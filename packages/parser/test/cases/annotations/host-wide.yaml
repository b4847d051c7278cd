# The aliases and the server-snippet of one Ingress also apply to its neighbour on the host.
kind: Ingress
metadata:
  name: shop
  annotations:
    nginx.ingress.kubernetes.io/server-alias: shop.example, store.example
    nginx.ingress.kubernetes.io/server-snippet: proxy_hide_header X-Powered-By;
spec:
  ingressClassName: holdfast
  rules:
    - host: shop.test
      http:
        paths:
          - path: /
            pathType: Prefix
            backend: { service: { name: web, port: { number: 80 } } }
---
kind: Ingress
metadata:
  name: api
spec:
  ingressClassName: holdfast
  rules:
    - host: shop.test
      http:
        paths:
          - path: /api
            pathType: Prefix
            backend: { service: { name: api, port: { number: 80 } } }
