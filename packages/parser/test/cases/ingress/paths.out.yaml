ingress/holdfast:
  backends:
    default/web/80/http1: { protocol: http1, endpoints: [{ host: 10.0.0.1, port: 8080 }] }
  listeners:
    443/**:
      hostname: '**'
      protocol: https
      port: 443
      table: ingress
      termination: { certificates: [] }
    80/**: { protocol: http, port: 80, hostname: '**', table: ingress }
  routes:
    Ingress/default/shop/rules[0].http.paths[0]:
      hosts: [{ table: ingress, pattern: shop.test }]
      matches: [{ path: { type: prefix, value: /cart } }]
      rank: 2025-01-01T00:00:00Z default/shop Ingress 000000
      action: { type: forward, shares: [{ weight: 1, backend: default/web/80/http1 }] }
    Ingress/default/shop/rules[0].http.paths[1]:
      hosts: [{ table: ingress, pattern: shop.test }]
      matches: [{ path: { type: exact, value: /cart/ } }]
      rank: 2025-01-01T00:00:00Z default/shop Ingress 000001
      action: { type: forward, shares: [{ weight: 1, backend: default/web/80/http1 }] }
    Ingress/default/shop/rules[1].http.paths[0]:
      hosts: [{ table: ingress, pattern: '*.shop.test' }]
      matches: [{ path: { type: begins, value: /img } }]
      rank: 2025-01-01T00:00:00Z default/shop Ingress 000002
      action: { type: forward, shares: [{ weight: 1, backend: default/web/80/http1 }] }
    Ingress/default/shop/rules[2].http.paths[0]:
      hosts: [{ table: ingress, pattern: '**' }]
      matches: [{ path: { type: prefix, value: / } }]
      rank: 2025-01-01T00:00:00Z default/shop Ingress 000003
      action: { type: forward, shares: [{ weight: 1, backend: default/web/80/http1 }] }
  settings:
    fleet: {}
