ingress/holdfast:
  backends:
    default/api/80/http1: { protocol: http1, endpoints: [{ host: 10.0.0.2, port: 8080 }] }
    default/web/80/http1: { protocol: http1, endpoints: [{ host: 10.0.0.1, port: 8080 }] }
  policies:
    Ingress/default/shop/idleTimeout: { idleTimeout: 300000 }
  routes:
    Ingress/default/shop/rules[0].http.paths[0]:
      hosts: [{ table: ingress, pattern: shop.test }]
      matches: [{ path: { type: prefix, value: / } }]
      rank: 9999 default/shop Ingress 000000
      action:
        type: forward
        shares:
          - { weight: 90, backend: default/web/80/http1 }
          - { weight: 10, backend: default/api/80/http1 }
      uses: [Ingress/default/shop/idleTimeout]
    Ingress/default/shop/rules[0].http.paths[0]/0:
      hosts: [{ table: ingress, pattern: shop.test }]
      matches:
        - path: { type: prefix, value: / }
          headers: [{ name: x-next, type: exact, value: yes }]
      rank: 9999 default/shop Ingress 000000 000000
      action: { type: forward, shares: [{ weight: 1, backend: default/api/80/http1 }] }
      uses: [Ingress/default/shop/idleTimeout]
