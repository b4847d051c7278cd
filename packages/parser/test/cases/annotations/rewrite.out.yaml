ingress/holdfast:
  backends:
    default/api/80/http1: { protocol: http1, endpoints: [{ host: 10.0.0.2, port: 8080 }] }
    default/web/80/http1: { protocol: http1, endpoints: [{ host: 10.0.0.1, port: 8080 }] }
  policies:
    Ingress/default/shop/headers:
      { templatedHeaders: { request: [{ name: host, value: [shop.internal] }] } }
    Ingress/default/shop/templatedPath/regex=~a40dcd2281a2c28e25e1df3d1a01dcec:
      { templatedPath: [/, { from: capture, regex: ^/api/(.*), group: 1 }] }
    Ingress/default/shop/templatedPath/regex=~c7f25750c57c55329c102305e9d7d6de:
      { templatedPath: [/, { from: capture, regex: ^/web/(.*), group: 1 }] }
  routes:
    Ingress/default/shop/rules[0].http.paths[0]:
      hosts: [{ table: ingress, pattern: shop.test }]
      matches: [{ path: { type: regex, value: ^/web/(.*), ignoreCase: true } }]
      rank: a1d0889a9dd0d7d1d5d69999 default/shop Ingress 000000
      action: { type: forward, shares: [{ weight: 1, backend: default/web/80/http1 }] }
      uses:
        - Ingress/default/shop/headers
        - Ingress/default/shop/templatedPath/regex=~c7f25750c57c55329c102305e9d7d6de
    Ingress/default/shop/rules[0].http.paths[1]:
      hosts: [{ table: ingress, pattern: shop.test }]
      matches: [{ path: { type: regex, value: ^/api/(.*), ignoreCase: true } }]
      rank: a1d09e8f96d0d7d1d5d69999 default/shop Ingress 000001
      action: { type: forward, shares: [{ weight: 1, backend: default/api/80/http1 }] }
      uses:
        - Ingress/default/shop/headers
        - Ingress/default/shop/templatedPath/regex=~a40dcd2281a2c28e25e1df3d1a01dcec
