# /cart and everything under it go to one Service, the rest of the host to another.
# Needs apps.yaml. The Helm chart makes the same IngressClass; applying it again changes nothing.
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata:
  name: holdfast
spec:
  controller: holdfast.dev/ingress-controller
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop
spec:
  ingressClassName: holdfast
  rules:
    - host: shop.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: { name: shop, port: { name: http } }
          - path: /cart
            pathType: Prefix
            backend:
              service: { name: cart, port: { name: http } }
