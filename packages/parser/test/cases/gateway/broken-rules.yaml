# A filter that cannot be applied closes its rule. A missing backend costs only its share.
kind: HTTPRoute
metadata: { name: shop }
spec:
  parentRefs: [{ name: edge }]
  hostnames: [shop.test]
  rules:
    - matches: [{ path: { type: PathPrefix, value: /admin } }]
      filters: [{ type: ExtensionRef, extensionRef: { group: a.test, kind: Login, name: staff } }]
      backendRefs: [{ name: web, port: 80 }]
    - backendRefs: [{ name: web, port: 80 }, { name: gone, port: 80 }]
