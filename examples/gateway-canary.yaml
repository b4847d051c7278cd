# One request in five goes to a second Service, as does any with the header "x-canary: always".
# Needs gateway.yaml.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: canary
spec:
  parentRefs:
    - name: edge
  hostnames: [canary.example.com]
  rules:
    - matches:
        - headers:
            - { name: x-canary, value: always }
      backendRefs:
        - { name: cart, port: 80 }
    - backendRefs:
        - { name: shop, port: 80, weight: 4 }
        - { name: cart, port: 80, weight: 1 }
