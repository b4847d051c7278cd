# A protection whose Secret is missing closes the route, and no policy of it is sent.
kind: Ingress
metadata:
  name: shop
  annotations:
    nginx.ingress.kubernetes.io/auth-type: basic
    nginx.ingress.kubernetes.io/auth-secret: gone
    nginx.ingress.kubernetes.io/proxy-body-size: 8m
spec:
  ingressClassName: holdfast
  rules:
    - host: shop.test
      http:
        paths:
          - path: /
            pathType: Prefix
            backend: { service: { name: web, port: { number: 80 } } }
