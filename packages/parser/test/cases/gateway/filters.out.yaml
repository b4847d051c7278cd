gateway/default/edge:
  backends:
    default/api/80/http1: { protocol: http1, endpoints: [{ host: 10.0.0.2, port: 8080 }] }
    default/web/80/http1: { protocol: http1, endpoints: [{ host: 10.0.0.1, port: 8080 }] }
  policies:
    HTTPRoute/default/shop/0/requestHeaders:
      { requestHeaders: { remove: [x-debug], set: [{ name: x-version, value: '1' }] } }
    HTTPRoute/default/shop/0/rewrite:
      { rewrite: { path: { type: prefix, prefix: /v1, value: /api } } }
    HTTPRoute/default/shop/0/timeouts: { timeouts: { request: 5000 } }
  routes:
    HTTPRoute/default/shop/0:
      hosts: [{ table: Gateway/default/edge/http, pattern: shop.test }]
      matches: [{ path: { type: prefix, value: /v1 } }]
      rank: 9999 default/shop HTTPRoute 000000
      action:
        type: forward
        shares:
          - { weight: 9, backend: default/web/80/http1 }
          - weight: 1
            backend: default/api/80/http1
            changes: { responseHeaders: { add: [{ name: x-canary, value: yes }] } }
      uses:
        - HTTPRoute/default/shop/0/requestHeaders
        - HTTPRoute/default/shop/0/rewrite
        - HTTPRoute/default/shop/0/timeouts
statuses:
  HTTPRoute/default/shop:
    parents:
      - parentRef: { name: edge }
        controllerName: holdfast.dev/gateway-controller
        conditions: [Accepted, ResolvedRefs]
