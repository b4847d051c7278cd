# The defaults of an adopted class are entries of the class. An annotation replaces one of them.
kind: IngressClass
metadata: { name: nginx }
spec: { controller: k8s.io/ingress-nginx }
---
kind: ConfigMap
metadata: { name: nginx, namespace: edge }
data: { hsts-max-age: '600' }
---
kind: Ingress
metadata:
  name: shop
spec:
  ingressClassName: nginx
  tls: [{ hosts: [shop.test] }]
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
  name: uploads
  annotations:
    nginx.ingress.kubernetes.io/proxy-body-size: 8m
spec:
  ingressClassName: nginx
  rules:
    - host: uploads.test
      http:
        paths:
          - path: /
            pathType: Prefix
            backend: { service: { name: web, port: { number: 80 } } }
