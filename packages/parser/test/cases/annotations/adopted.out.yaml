ingress/nginx:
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
  policies:
    Ingress/default/uploads/maxBodyBytes: { maxBodyBytes: 8388608 }
    IngressClass/nginx/defaultHeaders:
      templatedHeaders:
        request:
          - { name: x-forwarded-for, value: [{ from: clientAddress }] }
          - { name: x-real-ip, value: [{ from: clientAddress }] }
          - { name: x-forwarded-scheme, value: [{ from: scheme }] }
          - { name: x-scheme, value: [{ from: scheme }] }
          - { name: x-original-forwarded-for, value: [] }
          - { name: x-original-forwarded-host, value: [] }
          - { name: proxy, value: [] }
    IngressClass/nginx/dropUnderscoreHeaders: { dropUnderscoreHeaders: true }
    IngressClass/nginx/hsts: { hsts: max-age=600; includeSubDomains }
    IngressClass/nginx/httpsRedirect: { httpsRedirect: { status: 308, dropFinalSlash: true } }
    IngressClass/nginx/idleTimeout: { idleTimeout: 60000 }
    IngressClass/nginx/maxBodyBytes: { maxBodyBytes: 1048576 }
  routes:
    Ingress/default/shop/rules[0].http.paths[0]:
      hosts: [{ table: ingress, pattern: shop.test }]
      matches: [{ path: { type: prefix, value: / } }]
      rank: 9999 default/shop Ingress 000000
      action: { type: forward, shares: [{ weight: 1, backend: default/web/80/http1 }] }
      uses:
        - IngressClass/nginx/dropUnderscoreHeaders
        - IngressClass/nginx/hsts
        - IngressClass/nginx/httpsRedirect
        - IngressClass/nginx/maxBodyBytes
        - IngressClass/nginx/defaultHeaders
        - IngressClass/nginx/idleTimeout
    Ingress/default/uploads/rules[0].http.paths[0]:
      hosts: [{ table: ingress, pattern: uploads.test }]
      matches: [{ path: { type: prefix, value: / } }]
      rank: 9999 default/uploads Ingress 000000
      action: { type: forward, shares: [{ weight: 1, backend: default/web/80/http1 }] }
      uses:
        - IngressClass/nginx/dropUnderscoreHeaders
        - IngressClass/nginx/hsts
        - Ingress/default/uploads/maxBodyBytes
        - IngressClass/nginx/defaultHeaders
        - IngressClass/nginx/idleTimeout
    IngressClass/nginx/healthz:
      hosts: [{ table: ingress, pattern: '**' }]
      rank: '~'
      matches: [{ path: { type: begins, value: /healthz } }]
      action: { type: respond, status: 200 }
  settings:
    fleet: { keepPaths: true, keepRequestId: true, fallThrough: false }
