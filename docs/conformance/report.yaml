apiVersion: gateway.networking.k8s.io/v1
date: '2026-12-31T10:27:43Z'
gatewayAPIChannel: experimental
gatewayAPIVersion: v1.6.1
implementation:
  contact:
    - holdfast.dev
  organization: holdfast
  project: holdfast
  url: https://holdfast.dev
  version: 0.1.0
kind: ConformanceReport
mode: default
profiles:
  - core:
      result: success
      statistics:
        Failed: 0
        Passed: 15
        Skipped: 0
    extended:
      result: success
      statistics:
        Failed: 0
        Passed: 10
        Skipped: 0
      supportedFeatures:
        - GatewayAddressEmpty
        - GatewayBackendClientCertificate
        - GatewayFrontendClientCertificateValidation
        - GatewayFrontendClientCertificateValidationInsecureFallback
        - GatewayHTTPListenerIsolation
        - GatewayHTTPSListenerDetectMisdirectedRequests
        - GatewayInfrastructurePropagation
        - GatewayPort8080
        - GatewayStaticAddresses
        - ListenerSet
    name: GATEWAY-GRPC
    summary: Core tests succeeded. Extended tests succeeded.
  - core:
      result: success
      statistics:
        Failed: 0
        Passed: 19
        Skipped: 0
    extended:
      result: success
      statistics:
        Failed: 0
        Passed: 10
        Skipped: 0
      supportedFeatures:
        - GatewayAddressEmpty
        - GatewayBackendClientCertificate
        - GatewayFrontendClientCertificateValidation
        - GatewayFrontendClientCertificateValidationInsecureFallback
        - GatewayHTTPListenerIsolation
        - GatewayHTTPSListenerDetectMisdirectedRequests
        - GatewayInfrastructurePropagation
        - GatewayPort8080
        - GatewayStaticAddresses
        - ListenerSet
        - TCPRoute
    name: GATEWAY-TCP
    summary: Core tests succeeded. Extended tests succeeded.
  - core:
      result: success
      statistics:
        Failed: 0
        Passed: 20
        Skipped: 0
    extended:
      result: success
      statistics:
        Failed: 0
        Passed: 15
        Skipped: 0
      supportedFeatures:
        - GatewayAddressEmpty
        - GatewayBackendClientCertificate
        - GatewayFrontendClientCertificateValidation
        - GatewayFrontendClientCertificateValidationInsecureFallback
        - GatewayHTTPListenerIsolation
        - GatewayHTTPSListenerDetectMisdirectedRequests
        - GatewayInfrastructurePropagation
        - GatewayPort8080
        - GatewayStaticAddresses
        - ListenerSet
        - TLSRouteModeMixed
        - TLSRouteModeTerminate
    name: GATEWAY-TLS
    summary: Core tests succeeded. Extended tests succeeded.
  - core:
      result: success
      statistics:
        Failed: 0
        Passed: 20
        Skipped: 0
    extended:
      result: success
      statistics:
        Failed: 0
        Passed: 10
        Skipped: 0
      supportedFeatures:
        - GatewayAddressEmpty
        - GatewayBackendClientCertificate
        - GatewayFrontendClientCertificateValidation
        - GatewayFrontendClientCertificateValidationInsecureFallback
        - GatewayHTTPListenerIsolation
        - GatewayHTTPSListenerDetectMisdirectedRequests
        - GatewayInfrastructurePropagation
        - GatewayPort8080
        - GatewayStaticAddresses
        - ListenerSet
        - UDPRoute
    name: GATEWAY-UDP
    summary: Core tests succeeded. Extended tests succeeded.
  - core:
      result: success
      statistics:
        Failed: 0
        Passed: 37
        Skipped: 0
    extended:
      result: success
      statistics:
        Failed: 0
        Passed: 57
        Skipped: 0
      supportedFeatures:
        - BackendTLSPolicy
        - BackendTLSPolicySANValidation
        - GatewayAddressEmpty
        - GatewayBackendClientCertificate
        - GatewayFrontendClientCertificateValidation
        - GatewayFrontendClientCertificateValidationInsecureFallback
        - GatewayHTTPListenerIsolation
        - GatewayHTTPSListenerDetectMisdirectedRequests
        - GatewayInfrastructurePropagation
        - GatewayPort8080
        - GatewayStaticAddresses
        - HTTPRoute303RedirectStatusCode
        - HTTPRoute307RedirectStatusCode
        - HTTPRoute308RedirectStatusCode
        - HTTPRouteBackendProtocolH2C
        - HTTPRouteBackendProtocolWebSocket
        - HTTPRouteBackendRequestHeaderModification
        - HTTPRouteBackendTimeout
        - HTTPRouteCORS
        - HTTPRouteDestinationPortMatching
        - HTTPRouteHostRewrite
        - HTTPRouteMethodMatching
        - HTTPRouteNamedRouteRule
        - HTTPRouteParentRefPort
        - HTTPRoutePathRedirect
        - HTTPRoutePathRewrite
        - HTTPRoutePortRedirect
        - HTTPRouteQueryParamMatching
        - HTTPRouteRequestMirror
        - HTTPRouteRequestMultipleMirrors
        - HTTPRouteRequestPercentageMirror
        - HTTPRouteRequestTimeout
        - HTTPRouteResponseHeaderModification
        - HTTPRouteRetry
        - HTTPRouteRetryConnectionError
        - HTTPRouteSchemeRedirect
        - ListenerSet
      unsupportedFeatures:
        - HTTPRouteRetryBackendTimeout
    name: GATEWAY-HTTP
    summary: Core tests succeeded. Extended tests succeeded.
succeededProvisionalTests:
  - GRPCRouteNamedRule
  - GatewayInfrastructure
  - GatewayOptionalAddressValue
  - HTTPRoute303Redirect
  - HTTPRoute307Redirect
  - HTTPRoute308Redirect
  - HTTPRouteNamedRule
  - HTTPRouteRequestPercentageMirror
  - TCPRouteInvalidBackendRefNonexistent
  - TCPRouteInvalidCrossNamespaceBackendRef
  - TCPRouteInvalidNonTCPListener
  - TCPRouteParentRefAttachAll
  - TCPRouteParentRefPortAndSectionName
  - TCPRouteReferenceGrant
  - TCPRouteWeightedRouting
  - TLSRouteMixedTerminationSameNamespace
  - TLSRouteTerminateSimpleSameNamespace
  - UDPRoute
  - UDPRouteInvalidBackendRefNonexistent
  - UDPRouteInvalidCrossNamespaceBackendRef
  - UDPRouteMultipleRoutesAttachment
  - UDPRouteNotAllowedByListeners
  - UDPRouteParentRefAttachAllListeners
  - UDPRouteParentRefPortAndSectionName
  - UDPRouteReferenceGrant
  - UDPRouteWeightedRouting
