# Rules that have many hostnames in common share one list of them.
kind: HTTPRoute
metadata: { name: shop }
spec:
  parentRefs: [{ name: edge }]
  hostnames: [a.test, b.test, c.test, d.test, '*.e.test']
  rules:
    - matches: [{ path: { type: Exact, value: /old } }]
      filters: [{ type: RequestRedirect, requestRedirect: { hostname: new.test, statusCode: 301 } }]
    - backendRefs: [{ name: web, port: 80 }]
