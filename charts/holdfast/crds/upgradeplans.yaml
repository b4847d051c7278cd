apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: upgradeplans.holdfast.dev
spec:
  group: holdfast.dev
  scope: Cluster
  names:
    kind: UpgradePlan
    plural: upgradeplans
    singular: upgradeplan
    categories: [holdfast]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - { name: Version, type: string, jsonPath: .status.latestVersion }
        - name: State
          type: string
          jsonPath: .status.conditions[?(@.type=="Complete")].reason
        - { name: Done, type: string, jsonPath: .status.progress }
        - { name: Applying, type: string, jsonPath: '.status.applying[*]' }
        - { name: Next window, type: string, jsonPath: .status.nextWindow }
        - { name: Age, type: date, jsonPath: .metadata.creationTimestamp }
        - name: Message
          type: string
          priority: 1
          jsonPath: .status.conditions[?(@.type=="Complete")].message
      schema:
        openAPIV3Schema:
          description: >-
            Upgrades the proxies of the fleets that it selects, inside a maintenance window, one
            fleet at a time. Holdfast replaces their pods in no other way.
          type: object
          required: [spec]
          properties:
            apiVersion: { type: string }
            kind: { type: string }
            metadata: { type: object }
            spec:
              type: object
              x-kubernetes-validations:
                - rule: has(self.version) != has(self.channel)
                  fieldPath: .version
                  message: set either version or channel, and not both
              properties:
                instance:
                  description: The installation that is to carry out the plan, if there are several.
                  type: string
                  minLength: 1
                  maxLength: 63
                fleetSelector:
                  description: Selects Gateways and IngressClasses by their labels. Empty selects all.
                  type: object
                  properties:
                    matchLabels:
                      type: object
                      maxProperties: 64
                      additionalProperties: { type: string }
                    matchExpressions:
                      type: array
                      maxItems: 64
                      items:
                        type: object
                        required: [key, operator]
                        x-kubernetes-validations:
                          - rule: "(self.operator in ['In', 'NotIn']) == has(self.values)"
                            fieldPath: .values
                            message: must be set for In and NotIn, and only for them
                        properties:
                          key: { type: string }
                          operator: { type: string, enum: [In, NotIn, Exists, DoesNotExist] }
                          values:
                            { type: array, minItems: 1, maxItems: 1024, items: { type: string } }
                version:
                  description: The tag of the proxy image. Excludes channel.
                  type: string
                  maxLength: 128
                  x-kubernetes-validations:
                    - rule: self.matches(r'^\w[\w.-]*$')
                      message: must be an image tag, such as 1.1.0
                channel:
                  description: A URL that redirects to one whose last segment is the version.
                  type: string
                  maxLength: 2048
                  x-kubernetes-validations:
                    - rule: self.matches('^https?://[^/@ ]+(/|$)')
                      message: must be an http or https URL without credentials
                channelInterval:
                  description: How often the channel is asked. 15m by default.
                  type: string
                  maxLength: 32
                  x-kubernetes-validations: &duration
                    - rule: >-
                        self.matches(r'^(\d+(\.\d+)?(ms|s|m|h))+$') &&
                        duration(self) >= duration('1s') && duration(self) <= duration('720h')
                      message: must be a duration from 1s to 720h, such as 1m30s
                concurrency:
                  description: How many fleets are upgraded at once. 1 by default.
                  type: integer
                  minimum: 1
                  maximum: 100
                window:
                  description: When an upgrade may start. At any time by default.
                  type: object
                  properties:
                    days:
                      description: The days on which the window opens. All by default.
                      type: array
                      minItems: 1
                      maxItems: 7
                      items:
                        type: string
                        maxLength: 16
                        x-kubernetes-validations:
                          - rule: >-
                              size(self) >= 2 &&
                              ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday']
                              .exists(day, day.startsWith(self.lowerAscii()))
                            message: must be a day of the week, such as saturday or sat
                    startTime:
                      description: When it opens. 0:00 by default.
                      type: string
                      maxLength: 16
                      x-kubernetes-validations: &time
                        - rule: self.matches(r'^([01]?\d|2[0-3]):[0-5]\d$')
                          message: must be a time of day from 0:00 to 23:59
                    endTime:
                      description: When it closes; the next day unless after startTime. 0:00 by default.
                      type: string
                      maxLength: 16
                      x-kubernetes-validations: *time
                    timeZone:
                      description: An IANA time zone, such as Europe/Berlin. UTC by default.
                      type: string
                      maxLength: 64
                progressDeadline:
                  description: How long a rollout may wait for its next proxy. 5m by default.
                  type: string
                  maxLength: 32
                  x-kubernetes-validations: *duration
                verify:
                  description: A Job to run after each fleet's rollout, given FLEET_ADDRESS.
                  type: object
                  required: [image]
                  properties:
                    image: { type: string, minLength: 1, maxLength: 1024 }
                    command: &words
                      type: array
                      maxItems: 256
                      items: { type: string, maxLength: 65536 }
                    args: *words
                    timeout:
                      description: How long the Job may take. 5m by default.
                      type: string
                      maxLength: 32
                      x-kubernetes-validations: *duration
                postCompleteDelay:
                  description: How long to watch each fleet before it is done. No time by default.
                  type: string
                  maxLength: 32
                  x-kubernetes-validations: *duration
            status:
              type: object
              properties:
                instance: { type: string }
                observedGeneration: { type: integer }
                latestVersion: { type: string }
                latestHash:
                  description: What the holdfast.dev/plan-hash label holds on a fleet that is done.
                  type: string
                completedVersion:
                  description: The last version that every fleet reached. New fleets start on it.
                  type: string
                progress:
                  description: Fleets that are done, out of all.
                  type: string
                applying:
                  description: The fleets that are in a step.
                  type: array
                  items: { type: string }
                steps:
                  type: array
                  items:
                    type: object
                    required: [id, fleet, version, phase, startedAt, since, serving]
                    properties:
                      id: { type: string }
                      fleet: { type: string }
                      version: { type: string }
                      phase: { type: string, enum: [Rolling, Verifying, Soaking, RollingBack] }
                      startedAt: { type: string, format: date-time }
                      since: { type: string, format: date-time }
                      serving: { type: integer }
                      rolledOutAt: { type: string, format: date-time }
                nextWindow:
                  description: When the window next opens.
                  type: string
                  format: date-time
                conditions:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [type, status, reason, message, lastTransitionTime]
                    properties:
                      type: { type: string }
                      status: { type: string, enum: ['True', 'False', Unknown] }
                      reason: { type: string }
                      message: { type: string }
                      observedGeneration: { type: integer }
                      lastTransitionTime: { type: string, format: date-time }
