# A capture differs between the paths, so each has its own rewrite. They share the rest.
kind: Ingress
metadata:
  name: shop
  annotations:
    nginx.ingress.kubernetes.io/rewrite-target: /$1
    nginx.ingress.kubernetes.io/upstream-vhost: shop.internal
spec:
  ingressClassName: holdfast
  rules:
    - host: shop.test
      http:
        paths:
          - path: /web/(.*)
            pathType: ImplementationSpecific
            backend: { service: { name: web, port: { number: 80 } } }
          - path: /api/(.*)
            pathType: ImplementationSpecific
            backend: { service: { name: api, port: { number: 80 } } }
