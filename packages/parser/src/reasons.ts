// Every reason that a problem can have. People and scripts match on them in Events, so none is renamed.

/** Of an object that is referred to. */
type ReferenceReason =
  | 'BackendNotFound'
  | 'ConfigMapNotFound'
  | 'ExternalNameNotAllowed'
  | 'InvalidCACertificateKind'
  | 'InvalidCACertificateRef'
  | 'InvalidCertificate'
  | 'InvalidCertificateRef'
  | 'InvalidClientCertificateRef'
  | 'InvalidConfigMap'
  | 'InvalidExternalName'
  | 'InvalidKind'
  | 'InvalidParameters'
  | 'InvalidSecret'
  | 'NoEndpoints'
  | 'PolicyNotFound'
  | 'PortNotFound'
  | 'PreviousCertificateInUse'
  | 'RefNotPermitted'
  | 'SecretNotFound'
  | 'ServiceNotFound'
  | 'UnsupportedProtocol';

/** Of an Ingress or its class. */
type IngressReason =
  | 'CertificateConflict'
  | 'CertificateHostMismatch'
  | 'CertificateUnused'
  | 'ClassDeleted'
  | 'HostAffectedByOtherNamespace'
  | 'HostNotOwned'
  | 'HostReserved'
  | 'InvalidHost'
  | 'InvalidPath'
  | 'LiteralPath'
  | 'PathConflict'
  | 'UnsupportedBackend';

/** Of ingress-nginx's annotations and ConfigMap. */
type NginxReason =
  | 'AnnotationConflict'
  | 'AnnotationDiffers'
  | 'CanaryWithoutMain'
  | 'ClassNotAdopted'
  | 'IgnoredAnnotation'
  | 'InvalidAnnotation'
  | 'InvalidStream'
  | 'SkippedDirective'
  | 'UnknownAnnotation'
  | 'UnsupportedAnnotation'
  | 'UnsupportedDirective'
  | 'WaivedAnnotation';

/** Most of these are the Gateway API's own, since such a problem also becomes a condition. */
type GatewayReason =
  | 'HostnameConflict'
  | 'IncompatibleFilters'
  | 'InvalidBackendTLSPolicy'
  | 'InvalidRouteKinds'
  | 'NoMatchingListenerHostname'
  | 'NoMatchingParent'
  | 'NotAllowed'
  | 'NotAllowedByListeners'
  | 'NoValidCACertificate'
  | 'ParentNotAccepted'
  | 'PortUnavailable'
  | 'ProtocolConflict'
  | 'TooManyListeners'
  | 'UnsupportedAddress'
  | 'UnsupportedField'
  | 'UnsupportedValue';

/** Of a policy or a FleetConfig. */
type PolicyReason =
  | 'CanaryTarget'
  | 'Conflicted'
  | 'ConflictingLogins'
  | 'EmptyAllowList'
  | 'EmptyPolicy'
  | 'ExemptionNotFound'
  | 'Http3NotServed'
  | 'Invalid'
  | 'InvalidFleetConfig'
  | 'InvalidKeys'
  | 'InvalidURL'
  | 'NodePortOutOfRange'
  | 'NoLogin'
  | 'NoTargets'
  | 'PartlyProtected'
  | 'PortIgnored'
  | 'PortShadowed'
  | 'ProtectionNotApplied'
  | 'SolverRestricted'
  | 'TargetNotFound'
  | 'TooManyPolicies'
  | 'TrustedProxiesUnknown'
  | 'UnsupportedListener';

/** Of any object. */
type GeneralReason = 'TooLarge' | 'TranslationFailed';

/** Only a manager knows these, from its proxies. */
type ManagerReason =
  'HealthCheckFailing' | 'ListenerNotServed' | 'OmittedByProxy' | 'RefusedByProxy';

/** The API server would refuse the manifest, or take it otherwise than it reads. */
type ManifestReason =
  | 'InvalidType'
  | 'InvalidValue'
  | 'MissingField'
  | 'RepeatedKey'
  | 'RepeatedObject'
  | 'UnknownField';

/** Why an object is not served, which the parser passes over in silence, as it may be another controller's. */
type UnservedReason =
  | 'AttachedElsewhere'
  | 'ClassNotFound'
  | 'FleetConfigUnused'
  | 'NamespaceNotWatched'
  | 'OtherController'
  | 'ParentNotFound'
  | 'WouldNotBeServed';

/** Of HTTP rules, it is found in a finished config, apart from translation. */
type ConfigReason = 'RuleShadowed';

export type Reason =
  | ReferenceReason
  | IngressReason
  | NginxReason
  | GatewayReason
  | PolicyReason
  | GeneralReason
  | ManagerReason
  | ManifestReason
  | UnservedReason
  | ConfigReason;
