gateway/default/edge:
  backends:
    default/api/80/http2: { protocol: http2, endpoints: [{ host: 10.0.0.2, port: 8080 }] }
    default/web/80/http2: { protocol: http2, endpoints: [{ host: 10.0.0.1, port: 8080 }] }
  policies:
    GRPCRoute/default/shop/0/mirrors:
      { mirrors: [{ backend: default/web/80/http2, fraction: 0.1 }] }
  routes:
    GRPCRoute/default/shop/0:
      hosts: [{ table: Gateway/default/edge/http, pattern: shop.test }]
      matches:
        - path: { type: exact, value: /shop.Cart/Add }
          headers: [{ name: x-tenant, type: exact, value: blue }]
      rank: 9999 default/shop GRPCRoute 000000
      action: { type: forward, shares: [{ weight: 1, backend: default/api/80/http2 }] }
      uses: [GRPCRoute/default/shop/0/mirrors]
statuses:
  GRPCRoute/default/shop:
    parents:
      - parentRef: { name: edge }
        controllerName: holdfast.dev/gateway-controller
        conditions: [Accepted, ResolvedRefs]
