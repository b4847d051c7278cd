packages:
  - packages/*
  - envtest
  - e2e
  - bench

# Where a later major exists, it needs Node 22.
catalog:
  '@bufbuild/protobuf': ^2
  '@kubernetes/client-node': 1.4.0
  '@opentelemetry/api': ~1.9
  '@opentelemetry/core': ^2
  '@opentelemetry/exporter-trace-otlp-proto': ^0.223
  '@opentelemetry/resources': ^2
  '@opentelemetry/sdk-trace': ^2
  '@opentelemetry/semantic-conventions': ^1
  '@peculiar/x509': ^3
  apache-md5: ^1.1.8
  bcryptjs: ^3.0.3
  commander: ^14
  fastify: ^5
  iovalkey: ^0.4
  jose: ^6
  luxon: ^3
  openid-client: ^6
  p-retry: ^7
  prom-client: ^15
  reflect-metadata: ^0.2
  unix-crypt-td-js: ^1.1.4
  winston: ^3
  yaml: ^2
  zod: ^4

overrides:
  # Later versions break fastify's inject() under jest on Node 20.
  light-my-request: 6.6.0

allowBuilds:
  '@parcel/watcher': false
  '@swc/core': false
  esbuild: false
  protobufjs: false
  unrs-resolver: false
