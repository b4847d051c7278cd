ingress/holdfast:
  backends:
    default/web/80/http1: { protocol: http1, endpoints: [{ host: 10.0.0.1, port: 8080 }] }
  certificates:
    default/shop: {}
  listeners:
    443/**:
      hostname: '**'
      protocol: https
      port: 443
      table: ingress
      termination: { certificates: [] }
    443/*.shop.test:
      hostname: '*.shop.test'
      protocol: https
      port: 443
      table: ingress
      termination: { certificates: [default/shop] }
    443/shop.test:
      hostname: shop.test
      protocol: https
      port: 443
      table: ingress
      termination: { certificates: [default/shop] }
    80/**: { protocol: http, port: 80, hostname: '**', table: ingress }
  routes:
    Ingress/default/shop/defaultBackend/**:
      hosts: [{ table: ingress, pattern: '**' }]
      matches: [{ path: { type: fallback } }]
      rank: 9999 default/shop Ingress 000001
      action: { type: forward, shares: [{ weight: 1, backend: default/web/80/http1 }] }
    Ingress/default/shop/defaultBackend/new.test:
      hosts: [{ table: ingress, pattern: new.test }]
      matches: [{ path: { type: fallback } }]
      rank: 9999 default/shop Ingress 000000
      action: { type: forward, shares: [{ weight: 1, backend: default/web/80/http1 }] }
  settings:
    fleet: {}
problems:
  Ingress/default/shop:
    - reason: SecretNotFound
      subject:
        part: tls
        object: { kind: Secret, namespace: default, name: not-issued-yet }
        missing: true
      message: Secret "default/not-issued-yet" does not exist
      fix: Create it with `kubectl create secret tls`, or correct the name.
      severity: error
      field: spec.tls[1].secretName
