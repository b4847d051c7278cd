ingress/holdfast:
  backends:
    git/ssh/22/tcp: { protocol: tcp, endpoints: [{ host: 10.0.0.1, port: 2022 }] }
    git/ssh/22/tcp/proxy:
      { protocol: tcp, endpoints: [{ host: 10.0.0.1, port: 2022 }], proxyProtocol: true }
    git/ssh/60001/udp: { protocol: udp, endpoints: [{ host: 10.0.0.1, port: 60001 }] }
  listeners:
    22/**:
      protocol: tcp
      port: 22
      hostname: '**'
      streams: [{ weight: 1, backend: git/ssh/22/tcp/proxy }]
    2222/**:
      protocol: tcp
      port: 2222
      hostname: '**'
      streams: [{ weight: 1, backend: git/ssh/22/tcp }]
      proxyProtocol: true
    25/**: { protocol: tcp, port: 25, hostname: '**', streams: [] }
    443/**:
      hostname: '**'
      protocol: https
      port: 443
      table: ingress
      termination: { certificates: [] }
    80/**: { protocol: http, port: 80, hostname: '**', table: ingress }
    udp/22:
      protocol: udp
      port: 22
      hostname: '**'
      streams: [{ weight: 1, backend: git/ssh/60001/udp }]
  settings:
    fleet: {}
problems:
  IngressClass/holdfast:
    - reason: ServiceNotFound
      subject: { object: { kind: Service, namespace: mail, name: absent }, missing: true }
      message: Service "mail/absent" does not exist
      fix: Create the Service, or correct the name.
      severity: error
      field: FleetConfig holdfast/edge spec.tcpServices[1]
    - reason: PortUnavailable
      message: TCP port 443 is the proxies' own, for HTTPS
      fix: Choose another port.
      severity: error
      field: FleetConfig holdfast/edge spec.tcpServices[2]
