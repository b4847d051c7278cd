# A Gateway, which gets proxies of its own, and one route.
# Needs apps.yaml and the Gateway API CRDs.
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata:
  name: holdfast
spec:
  controllerName: holdfast.dev/gateway-controller
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: edge
spec:
  gatewayClassName: holdfast
  listeners:
    - { name: http, protocol: HTTP, port: 80 }
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: store
spec:
  parentRefs:
    - name: edge
  hostnames: [store.example.com]
  rules:
    - backendRefs:
        - { name: shop, port: 80 }
