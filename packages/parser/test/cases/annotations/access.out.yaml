ingress/holdfast:
  backends:
    default/api/80/http1: { protocol: http1, endpoints: [{ host: 10.0.0.2, port: 8080 }] }
    default/web/80/http1: { protocol: http1, endpoints: [{ host: 10.0.0.1, port: 8080 }] }
  policies:
    Ingress/default/shop/allowlist: { access: { allow: [10.0.0.0/8, 192.0.2.7/32] } }
    Ingress/default/shop/basicAuth:
      { access: { basicAuth: { realm: '', secret: default/users/auth } } }
    Ingress/default/shop/clientLimits:
      clientLimits:
        { scope: default/shop, rates: [{ requests: 5, per: second, burst: 25 }], status: 503 }
    Ingress/default/shop/headers:
      { templatedHeaders: { request: [{ name: authorization, value: [] }] } }
  routes:
    Ingress/default/shop/rules[0].http.paths[0]:
      hosts: [{ table: ingress, pattern: shop.test }]
      matches: [{ path: { type: prefix, value: / } }]
      rank: 9999 default/shop Ingress 000000
      action: { type: forward, shares: [{ weight: 1, backend: default/web/80/http1 }] }
      uses:
        - Ingress/default/shop/clientLimits
        - Ingress/default/shop/allowlist
        - Ingress/default/shop/basicAuth
        - Ingress/default/shop/headers
      guarded: decoded
    Ingress/default/shop/rules[0].http.paths[1]:
      hosts: [{ table: ingress, pattern: shop.test }]
      matches: [{ path: { type: prefix, value: /.well-known/acme-challenge } }]
      rank: 9999 default/shop Ingress 000001
      action: { type: forward, shares: [{ weight: 1, backend: default/api/80/http1 }] }
      uses: [Ingress/default/shop/clientLimits, Ingress/default/shop/allowlist]
      guarded: decoded
  secrets:
    default/users/auth: { users: [{ name: ann, hash: '[redacted]' }] }
