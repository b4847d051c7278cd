apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: fleetconfigs.holdfast.dev
spec:
  group: holdfast.dev
  scope: Namespaced
  names:
    kind: FleetConfig
    plural: fleetconfigs
    singular: fleetconfig
    categories: [holdfast]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - { name: Replicas, type: integer, jsonPath: .spec.replicas }
        - { name: Service, type: string, jsonPath: .spec.service.type }
        - { name: Age, type: date, jsonPath: .metadata.creationTimestamp }
      schema:
        openAPIV3Schema:
          description: >-
            How the proxies of an IngressClass or a Gateway run and treat traffic. A field marked
            privileged is accepted only in a class's FleetConfig in the manager's namespace.
          type: object
          properties:
            apiVersion: { type: string }
            kind: { type: string }
            metadata: { type: object }
            # No field has a default here: one that a Gateway's leaves out comes from its class's.
            spec:
              type: object
              # Server-side apply leaves null here when it removes the last field.
              nullable: true
              x-kubernetes-validations:
                - rule: '!(has(self.replicas) && has(self.autoscaled) && self.autoscaled)'
                  fieldPath: .replicas
                  message: cannot be set together with autoscaled
              properties:
                replicas:
                  description: How many proxies run. 2 by default.
                  type: integer
                  minimum: 0
                  maximum: 1000
                autoscaled:
                  description: Leaves the Deployment's replicas to an autoscaler.
                  type: boolean
                image:
                  description: Privileged. The proxies' image, in place of the manager's choice.
                  type: string
                  maxLength: 512
                  pattern: ^\S+$
                resources:
                  description: The proxy container's resources.
                  type: object
                  properties:
                    requests:
                      type: object
                      maxProperties: 16
                      additionalProperties:
                        x-kubernetes-int-or-string: true
                        pattern: ^[0-9]+(\.[0-9]+)?([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                    limits:
                      type: object
                      maxProperties: 16
                      additionalProperties:
                        x-kubernetes-int-or-string: true
                        pattern: ^[0-9]+(\.[0-9]+)?([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                scheduling:
                  description: As in a pod's spec. All but topologySpreadConstraints are privileged.
                  type: object
                  properties:
                    nodeSelector:
                      type: object
                      additionalProperties: { type: string, maxLength: 63 }
                    affinity:
                      type: object
                      properties:
                        nodeAffinity: { type: object, x-kubernetes-preserve-unknown-fields: true }
                        podAffinity: { type: object, x-kubernetes-preserve-unknown-fields: true }
                        podAntiAffinity:
                          { type: object, x-kubernetes-preserve-unknown-fields: true }
                    tolerations:
                      type: array
                      maxItems: 64
                      items:
                        type: object
                        properties:
                          key: { type: string }
                          operator: { type: string, enum: [Equal, Exists] }
                          value: { type: string }
                          effect: { type: string, enum: [NoSchedule, PreferNoSchedule, NoExecute] }
                          tolerationSeconds: { type: integer }
                    topologySpreadConstraints:
                      type: array
                      maxItems: 16
                      items:
                        type: object
                        required: [maxSkew, topologyKey, whenUnsatisfiable]
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          maxSkew: { type: integer, minimum: 1 }
                          topologyKey: { type: string, minLength: 1 }
                          whenUnsatisfiable: { type: string, enum: [DoNotSchedule, ScheduleAnyway] }
                    priorityClassName: { type: string, maxLength: 253 }
                podAnnotations:
                  description: Privileged. Added to the proxies' pods.
                  type: object
                  maxProperties: 64
                  additionalProperties: { type: string }
                hostPorts:
                  description: Privileged. Opens each listener's port on the proxy's node.
                  type: boolean
                service:
                  description: The fleet's Service. A Gateway cannot change what its class sets, but for externalTrafficPolicy.
                  type: object
                  x-kubernetes-validations:
                    - rule: "!has(self.type) || self.type != 'ClusterIP' || !(has(self.nodePorts) || has(self.externalTrafficPolicy))"
                      message: nodePorts and externalTrafficPolicy need the type LoadBalancer or NodePort
                    - rule: "!has(self.type) || self.type == 'LoadBalancer' || !(has(self.loadBalancerClass) || has(self.loadBalancerSourceRanges))"
                      message: loadBalancerClass and loadBalancerSourceRanges need the type LoadBalancer
                  properties:
                    type:
                      description: LoadBalancer by default.
                      type: string
                      enum: [LoadBalancer, NodePort, ClusterIP]
                    annotations:
                      type: object
                      maxProperties: 64
                      additionalProperties: { type: string }
                    externalTrafficPolicy:
                      description: Local keeps the client's address.
                      type: string
                      enum: [Cluster, Local]
                    loadBalancerClass: { type: string, minLength: 1, maxLength: 317 }
                    loadBalancerSourceRanges:
                      type: array
                      maxItems: 1024
                      items: { type: string, format: cidr }
                    nodePorts:
                      description: Privileged. Fixed node ports, by listener port.
                      type: array
                      maxItems: 64
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [port]
                      x-kubernetes-validations:
                        - rule: self.all(a, self.exists_one(b, a.nodePort == b.nodePort))
                          message: each nodePort can be used once
                      items:
                        type: object
                        required: [port, nodePort]
                        properties:
                          port: { type: integer, minimum: 1, maximum: 65535 }
                          nodePort: { type: integer, minimum: 1, maximum: 65535 }
                defaultCertificate:
                  description: The TLS Secret for names that have no certificate of their own.
                  type: object
                  required: [name]
                  properties:
                    name:
                      type: string
                      maxLength: 253
                      pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    namespace:
                      description: By default the FleetConfig's own. Any other is privileged.
                      type: string
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                trustedProxies:
                  description: CIDRs of peers whose X-Forwarded-* and X-Request-ID headers are believed.
                  type: array
                  maxItems: 1024
                  items: { type: string, format: cidr }
                proxyProtocol:
                  description: Expect a PROXY protocol header from the trusted proxies, or from all if there are none.
                  type: boolean
                timeouts:
                  type: object
                  properties:
                    connect:
                      description: To connect to an endpoint. 5s by default.
                      type: string
                      maxLength: 32
                      x-kubernetes-validations:
                        - rule: duration(self) >= duration('1ms') && duration(self) <= duration('596h')
                          message: must be a duration from 1ms to 596h, such as 30s or 1m30s
                      pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                    requestHeaders:
                      description: For a client to send its request's headers. 10s by default.
                      type: string
                      maxLength: 32
                      x-kubernetes-validations:
                        - rule: duration(self) >= duration('1ms') && duration(self) <= duration('596h')
                          message: must be a duration from 1ms to 596h, such as 30s or 1m30s
                      pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                    idle:
                      description: Silence from either side during a request. 60s by default.
                      type: string
                      maxLength: 32
                      x-kubernetes-validations:
                        - rule: duration(self) >= duration('1ms') && duration(self) <= duration('596h')
                          message: must be a duration from 1ms to 596h, such as 30s or 1m30s
                      pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                    keepAlive:
                      description: Between a client's requests. 75s by default.
                      type: string
                      maxLength: 32
                      x-kubernetes-validations:
                        - rule: duration(self) >= duration('1ms') && duration(self) <= duration('596h')
                          message: must be a duration from 1ms to 596h, such as 30s or 1m30s
                      pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                    tunnel:
                      description: Silence on a WebSocket or a TCP stream. 1h by default.
                      type: string
                      maxLength: 32
                      x-kubernetes-validations:
                        - rule: duration(self) >= duration('1ms') && duration(self) <= duration('596h')
                          message: must be a duration from 1ms to 596h, such as 30s or 1m30s
                      pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                    oldWorker:
                      description: How long connections outlive a reload of HAProxy. 1h by default.
                      type: string
                      maxLength: 32
                      x-kubernetes-validations:
                        - rule: duration(self) >= duration('1ms') && duration(self) <= duration('596h')
                          message: must be a duration from 1ms to 596h, such as 30s or 1m30s
                      pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                headerBufferBytes:
                  description: The room for a request's or a response's headers. 16384 by default.
                  type: integer
                  minimum: 16384
                  maximum: 262144
                mergeSlashes:
                  description: Merge repeated slashes in a request's path. True by default.
                  type: boolean
                refuseAmbiguousSlashes:
                  description: Answer 400 to an encoded slash next to a dot segment or another slash. True by default.
                  type: boolean
                accessLog:
                  description: Write a JSON line for each request to standard output.
                  type: boolean
