# Prometheus rules. They expect an installation's pods under a job that is named after it, as the
# chart's PodMonitor has them; the chart puts that name in place of the default one.
groups:
  - name: holdfast
    rules:
      - alert: HoldfastNoLeader
        expr: max by (job) (holdfast_leader{job="holdfast"}) == 0 or absent(holdfast_leader{job="holdfast"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No manager leads, so proxies serve their last config and get no changes.

      - alert: HoldfastApiUnreachable
        expr: holdfast_api_reachable{job="holdfast"} == 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.pod }} cannot reach the API server.'

      # A pod in back-off is down for most scrapes, so its restarts alone may go unseen.
      - alert: HoldfastCrashLooping
        expr: >-
          changes(process_start_time_seconds{job="holdfast"}[15m]) >= 3
          or (avg_over_time(up{job="holdfast"}[15m]) < 0.5 and up{job="holdfast"} == 0)
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.pod }} keeps restarting or stays down; kubectl describe pod says why.'

      - alert: HoldfastProxyStale
        expr: sum by (job, fleet) (holdfast_proxies{job="holdfast", state!="in_sync"}) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: A proxy of {{ $labels.fleet }} is unreachable or does not take its config.

      - alert: HoldfastProxyHeld
        expr: max by (job, fleet) (holdfast_held_proxies{job="holdfast"}) > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: A proxy of {{ $labels.fleet }} keeps another cluster's config; holdfast status says how to go ahead.

      # The gauge is also 0 on a proxy that has no config yet.
      - alert: HoldfastProxyStateUnsaved
        expr: holdfast_proxy_state_saved{job="holdfast"} == 0 and holdfast_ready{job="holdfast"} == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.pod }} cannot save its config, so a restart would take it back to an older one.'

      - alert: HoldfastRateLimitStoreDown
        expr: holdfast_proxy_rate_limit_store_down{job="holdfast"} == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.pod }} cannot use the rateLimitStore, and enforces its share of each limit; its log says why.'

      - alert: HoldfastKindStale
        expr: max by (job, kind) (holdfast_kind_stale_seconds{job="holdfast"}) > 300
        labels: { severity: warning }
        annotations:
          summary: Changes to {{ $labels.kind }} objects have gone unseen for over five minutes.

      - alert: HoldfastObjectsRejected
        expr: max by (job, kind) (holdfast_rejected_objects{job="holdfast"}) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Some {{ $labels.kind }} is not served as written; its Events name the field and the fix.

      - alert: HoldfastCertificateExpiring
        expr: >-
          min by (job, secret_namespace, secret)
          (holdfast_proxy_certificate_expiry_timestamp_seconds{job="holdfast"}) - time() < 7 * 86400
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The certificate in {{ $labels.secret_namespace }}/{{ $labels.secret }} expires within a week.

      - alert: HoldfastAdminCertificateExpiring
        expr: >-
          holdfast_proxy_admin_certificate_expiry_timestamp_seconds{job="holdfast"} - time() < 7 * 86400
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.file }} of {{ $labels.pod }} was not renewed and expires within a week.'

      # The proxy's own 503s and 504s count too. A handful of errors on a quiet route do not fire it.
      - alert: HoldfastRouteErrors
        expr: >-
          sum by (job, route_kind, route_namespace, route_name)
          (rate(holdfast_route_requests_total{job="holdfast", code=~"5.."}[5m])) > 0.05
          > 0.05 * sum by (job, route_kind, route_namespace, route_name)
          (rate(holdfast_route_requests_total{job="holdfast"}[5m]))
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.route_kind }} {{ $labels.route_namespace }}/{{ $labels.route_name }} answers over 5% of its requests with a 5xx.'

      - alert: HoldfastRouteClosed
        expr: max by (job, route_kind, route_namespace, route_name) (holdfast_route_closed_rules{job="holdfast"}) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.route_kind }} {{ $labels.route_namespace }}/{{ $labels.route_name }} has closed rules; holdfast check says why.'

      # A backend that hangs causes no 5xx if its clients give up before the proxy does.
      - alert: HoldfastRouteClientsLeaving
        expr: >-
          sum by (job, route_kind, route_namespace, route_name)
          (rate(holdfast_route_requests_total{job="holdfast", code="499"}[5m])) > 0.05
          > 0.2 * sum by (job, route_kind, route_namespace, route_name)
          (rate(holdfast_route_requests_total{job="holdfast"}[5m]))
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'Over 20% of the clients of {{ $labels.route_kind }} {{ $labels.route_namespace }}/{{ $labels.route_name }} leave before any answer; its backend may hang.'

      # These are the statuses that OpenTelemetry takes for a server's fault.
      - alert: HoldfastRouteGrpcErrors
        expr: >-
          sum by (job, route_kind, route_namespace, route_name)
          (rate(holdfast_route_grpc_failures_total{job="holdfast",
          grpc_code=~"UNKNOWN|DEADLINE_EXCEEDED|UNIMPLEMENTED|INTERNAL|UNAVAILABLE|DATA_LOSS"}[5m])) > 0.05
          > 0.05 * sum by (job, route_kind, route_namespace, route_name)
          (rate(holdfast_route_requests_total{job="holdfast"}[5m]))
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.route_kind }} {{ $labels.route_namespace }}/{{ $labels.route_name }} fails over 5% of its gRPC calls.'

      # A TCP or TLS route has no responses, so a backend that ends its streams with a reset does not fire it.
      - alert: HoldfastIncompleteResponses
        expr: >-
          sum by (job, service_namespace, service_name, service_port)
          (rate(holdfast_proxy_incomplete_responses_total{job="holdfast"}[5m])) > 0.05
          > 0.05 * sum by (job, service_namespace, service_name, service_port)
          (rate(holdfast_proxy_responses_total{job="holdfast"}[5m]))
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'Service {{ $labels.service_namespace }}/{{ $labels.service_name }} breaks off over 5% of its responses after their headers.'

      # A Service that has responses speaks HTTP, and HoldfastRouteErrors covers it.
      - alert: HoldfastStreamsFailing
        expr: >-
          (sum by (job, service_namespace, service_name, service_port)
          (rate(holdfast_proxy_connect_errors_total{job="holdfast"}[5m])) > 0.05
          > 0.05 * sum by (job, service_namespace, service_name, service_port)
          (rate(holdfast_proxy_requests_total{job="holdfast"}[5m]))
          or sum by (job, service_namespace, service_name, service_port)
          (rate(holdfast_proxy_over_budget_total{job="holdfast"}[5m])) > 0.05
          > 0.05 * sum by (job, service_namespace, service_name, service_port)
          (rate(holdfast_proxy_requests_total{job="holdfast"}[5m])))
          unless on (job, service_namespace, service_name, service_port) holdfast_proxy_responses_total{job="holdfast"}
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'Over 5% of the TCP or TLS connections to Service {{ $labels.service_namespace }}/{{ $labels.service_name }} reach no pod.'

      # Each rollout drops some while its old proxies drain.
      - alert: HoldfastUdpDropping
        expr: >-
          sum by (job, deployment, port)
          (rate(holdfast_proxy_udp_dropped_datagrams_total{job="holdfast", reason!="draining"}[5m])) > 0.05
          > 0.05 * sum by (job, deployment, port)
          (rate(holdfast_proxy_udp_datagrams_total{job="holdfast", direction="to_backend"}[5m]))
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'UDP port {{ $labels.port }} of {{ $labels.deployment }} drops over 5% of its datagrams.'
