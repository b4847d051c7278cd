ingress/holdfast:
  backends:
    default/api/80/http1: { protocol: http1, endpoints: [{ host: 10.0.0.2, port: 8080 }] }
    default/web/80/http1: { protocol: http1, endpoints: [{ host: 10.0.0.1, port: 8080 }] }
  hostLists:
    aliases/shop.test:
      hosts: [{ table: ingress, pattern: shop.example }, { table: ingress, pattern: store.example }]
  policies:
    Ingress/default/shop/responseHeaders: { responseHeaders: { remove: [x-powered-by] } }
    IngressClass/holdfast/responseHeaders/snippetOf=default/shop:
      { responseHeaders: { remove: [x-powered-by] } }
  routes:
    Ingress/default/api/rules[0].http.paths[0]:
      hosts: [{ table: ingress, pattern: shop.test }]
      hostList: aliases/shop.test
      matches: [{ path: { type: prefix, value: /api } }]
      rank: 9999 default/api Ingress 000000
      action: { type: forward, shares: [{ weight: 1, backend: default/api/80/http1 }] }
      uses: [IngressClass/holdfast/responseHeaders/snippetOf=default/shop]
    Ingress/default/shop/rules[0].http.paths[0]:
      hosts: [{ table: ingress, pattern: shop.test }]
      hostList: aliases/shop.test
      matches: [{ path: { type: prefix, value: / } }]
      rank: 9999 default/shop Ingress 000000
      action: { type: forward, shares: [{ weight: 1, backend: default/web/80/http1 }] }
      uses: [Ingress/default/shop/responseHeaders]
