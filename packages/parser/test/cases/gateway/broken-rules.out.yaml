gateway/default/edge:
  backends:
    default/web/80/http1: { protocol: http1, endpoints: [{ host: 10.0.0.1, port: 8080 }] }
  routes:
    HTTPRoute/default/shop/0:
      hosts: [{ table: Gateway/default/edge/http, pattern: shop.test }]
      matches: [{ path: { type: prefix, value: /admin } }]
      rank: 9999 default/shop HTTPRoute 000000
      action: { type: respond, status: 500 }
    HTTPRoute/default/shop/1:
      hosts: [{ table: Gateway/default/edge/http, pattern: shop.test }]
      matches: [{ path: { type: prefix, value: / } }]
      rank: 9999 default/shop HTTPRoute 000001
      action:
        { type: forward, shares: [{ weight: 1, backend: default/web/80/http1 }, { weight: 1 }] }
problems:
  HTTPRoute/default/shop:
    - severity: error
      field: spec.rules[0].filters[0].extensionRef
      reason: InvalidKind
      message: Login of the group "a.test" is not a filter that Holdfast knows
      fix: Remove the filter, or name a RoutePolicy of holdfast.dev.
    - severity: error
      field: spec.rules[1].backendRefs[1]
      reason: BackendNotFound
      subject: { object: { kind: Service, namespace: default, name: gone }, missing: true }
      message: Service "default/gone" does not exist
      fix: Create the Service, or correct the name.
statuses:
  HTTPRoute/default/shop:
    parents:
      - parentRef: { name: edge }
        controllerName: holdfast.dev/gateway-controller
        conditions:
          - Accepted
          - 'PartiallyInvalid is True (UnsupportedValue) Dropped Rule(s), whose requests get an error. spec.rules[0].filters[0].extensionRef: Login of the group "a.test" is not a filter that Holdfast knows. Remove the filter, or name a RoutePolicy of holdfast.dev.'
          - 'ResolvedRefs is False (BackendNotFound) spec.rules[1].backendRefs[1]: Service "default/gone" does not exist. Create the Service, or correct the name. spec.rules[0].filters[0].extensionRef: Login of the group "a.test" is not a filter that Holdfast knows. Remove the filter, or name a RoutePolicy of holdfast.dev.'
