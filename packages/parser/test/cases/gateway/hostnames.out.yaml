gateway/default/edge:
  backends:
    default/web/80/http1: { protocol: http1, endpoints: [{ host: 10.0.0.1, port: 8080 }] }
  hostLists:
    HTTPRoute/default/shop:
      hosts:
        - { table: Gateway/default/edge/http, pattern: a.test }
        - { table: Gateway/default/edge/http, pattern: b.test }
        - { table: Gateway/default/edge/http, pattern: c.test }
        - { table: Gateway/default/edge/http, pattern: d.test }
        - { table: Gateway/default/edge/http, pattern: '**.e.test' }
  routes:
    HTTPRoute/default/shop/0:
      hosts: []
      hostList: HTTPRoute/default/shop
      matches: [{ path: { type: exact, value: /old } }]
      rank: 9999 default/shop HTTPRoute 000000
      action: { type: redirect, status: 301, host: new.test }
    HTTPRoute/default/shop/1:
      hosts: []
      hostList: HTTPRoute/default/shop
      matches: [{ path: { type: prefix, value: / } }]
      rank: 9999 default/shop HTTPRoute 000001
      action: { type: forward, shares: [{ weight: 1, backend: default/web/80/http1 }] }
statuses:
  HTTPRoute/default/shop:
    parents:
      - parentRef: { name: edge }
        controllerName: holdfast.dev/gateway-controller
        conditions: [Accepted, ResolvedRefs]
