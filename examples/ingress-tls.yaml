# HTTPS for one host. Needs ingress.yaml, and a Secret from cert-manager or from:
#   kubectl create secret tls secure-tls --cert=tls.crt --key=tls.key
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: secure
spec:
  ingressClassName: holdfast
  tls:
    - hosts: [secure.example.com]
      secretName: secure-tls
  rules:
    - host: secure.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: { name: shop, port: { name: http } }
