# Each filter of a rule is one entry. Those of a backend stay in its share.
kind: HTTPRoute
metadata: { name: shop }
spec:
  parentRefs: [{ name: edge }]
  hostnames: [shop.test]
  rules:
    - matches: [{ path: { type: PathPrefix, value: /v1 } }]
      filters:
        - type: RequestHeaderModifier
          requestHeaderModifier: { set: [{ name: x-version, value: '1' }], remove: [x-debug] }
        - type: URLRewrite
          urlRewrite: { path: { type: ReplacePrefixMatch, replacePrefixMatch: /api } }
      timeouts: { request: 5s }
      backendRefs:
        - { name: web, port: 80, weight: 9 }
        - name: api
          port: 80
          filters:
            - type: ResponseHeaderModifier
              responseHeaderModifier: { add: [{ name: x-canary, value: 'yes' }] }
