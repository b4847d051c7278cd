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
    Ingress/default/a-young/rules[0].http.paths[0]:
      hosts: [{ table: ingress, pattern: shop.test }]
      matches: [{ path: { type: prefix, value: /api } }]
      rank: 2025-06-01T00:00:00Z default/a-young Ingress 000000
      action: { type: forward, shares: [{ weight: 1, backend: default/web/80/http1 }] }
    Ingress/default/b-old/rules[0].http.paths[0]:
      hosts: [{ table: ingress, pattern: shop.test }]
      matches: [{ path: { type: prefix, value: /api } }]
      rank: 2025-01-01T00:00:00Z default/b-old Ingress 000000
      action: { type: forward, shares: [{ weight: 1, backend: default/web/80/http1 }] }
  settings:
    fleet: {}
problems:
  Ingress/default/a-young:
    - severity: error
      reason: PathConflict
      field: spec.rules[0].http.paths[0]
      message: the older Ingress default/b-old has the same path for shop.test, and takes its requests
      fix: Remove or change one of the two.
