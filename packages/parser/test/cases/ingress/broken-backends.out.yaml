ingress/holdfast:
  backends:
    default/idle/80/http1: { protocol: http1, endpoints: [] }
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
      hosts: [{ table: ingress, pattern: '**' }]
      matches: [{ path: { type: prefix, value: /a } }]
      rank: 9999 default/shop Ingress 000000
      action: { type: respond, status: 503 }
    Ingress/default/shop/rules[0].http.paths[1]:
      hosts: [{ table: ingress, pattern: '**' }]
      matches: [{ path: { type: prefix, value: /b } }]
      rank: 9999 default/shop Ingress 000001
      action: { type: respond, status: 503 }
    Ingress/default/shop/rules[0].http.paths[2]:
      hosts: [{ table: ingress, pattern: '**' }]
      matches: [{ path: { type: prefix, value: /c } }]
      rank: 9999 default/shop Ingress 000002
      action: { type: forward, shares: [{ weight: 1, backend: default/idle/80/http1 }] }
    Ingress/default/shop/rules[0].http.paths[3]:
      hosts: [{ table: ingress, pattern: '**' }]
      matches: [{ path: { type: prefix, value: /d } }]
      rank: 9999 default/shop Ingress 000003
      action: { type: respond, status: 503 }
    Ingress/default/shop/rules[0].http.paths[4]:
      hosts: [{ table: ingress, pattern: '**' }]
      matches: [{ path: { type: prefix, value: /e } }]
      rank: 9999 default/shop Ingress 000004
      action: { type: respond, status: 503 }
  settings:
    fleet: {}
problems:
  Ingress/default/shop:
    - severity: error
      reason: UnsupportedBackend
      field: spec.rules[0].http.paths[4].backend
      message: resource backends are not supported
      fix: Set service.name, and service.port.number or service.port.name.
    - reason: ServiceNotFound
      subject: { object: { kind: Service, namespace: default, name: gone }, missing: true }
      message: Service "default/gone" does not exist
      fix: Create the Service, or correct the name.
      severity: error
      field: spec.rules[0].http.paths[0].backend.service.name
    - reason: PortNotFound
      subject: { object: { kind: Service, namespace: default, name: idle } }
      message: Service "default/idle" has no TCP port 53
      fix: 'Use one of its ports: 80 (http).'
      severity: error
      field: spec.rules[0].http.paths[1].backend.service.port
    - severity: warning
      reason: NoEndpoints
      subject: { object: { kind: Service, namespace: default, name: idle } }
      field: spec.rules[0].http.paths[2].backend.service.name
      message: Service "default/idle" has no ready endpoint for port 80
      fix: Check that its selector matches pods, that they are Ready, and the port's targetPort.
    - reason: ExternalNameNotAllowed
      subject: { object: { kind: Service, namespace: default, name: outside } }
      message: Service "default/outside" is of type ExternalName, which is switched off
      fix: Use a Service with endpoints, or start the manager with --allow-external-name.
      severity: error
      field: spec.rules[0].http.paths[3].backend.service.name
