# A gRPC method is a path, and its backend is spoken to in HTTP/2.
kind: GRPCRoute
metadata: { name: shop }
spec:
  parentRefs: [{ name: edge }]
  hostnames: [shop.test]
  rules:
    - matches:
        - method: { service: shop.Cart, method: Add }
          headers: [{ name: X-Tenant, value: blue }]
      filters:
        [
          {
            type: RequestMirror,
            requestMirror: { backendRef: { name: web, port: 80 }, percent: 10 },
          },
        ]
      backendRefs: [{ name: api, port: 80 }]
