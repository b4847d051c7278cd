# For `promtool test rules`. Each case holds a series that must alert and one that must not.
rule_files: [../../charts/holdfast/files/alerts.yaml]
tests:
  - name: a failover is quiet, and a lasting lack of a leader is not
    interval: 1m
    input_series:
      - { series: 'holdfast_leader{job="holdfast", pod="a"}', values: 1 1 0 0 0 0 0 0 0 0 }
      - { series: 'holdfast_leader{job="holdfast", pod="b"}', values: 0 0 0 1 1 1 0 0 0 0 }
      - { series: 'holdfast_leader{job="other", pod="c"}', values: 1x10 }
    alert_rule_test:
      - { alertname: HoldfastNoLeader, eval_time: 2m }
      - { alertname: HoldfastNoLeader, eval_time: 5m }
      - alertname: HoldfastNoLeader
        eval_time: 9m
        exp_alerts:
          - exp_labels: { severity: critical, job: holdfast }
            exp_annotations:
              summary: No manager leads, so proxies serve their last config and get no changes.

  - name: a manager that cannot reach the API server
    interval: 1m
    input_series:
      - { series: 'holdfast_api_reachable{job="holdfast", pod="a"}', values: 1 0 0 0 0 }
      - { series: 'holdfast_api_reachable{job="holdfast", pod="b"}', values: 1 0 1 1 0 }
    alert_rule_test:
      - alertname: HoldfastApiUnreachable
        eval_time: 4m
        exp_alerts:
          - exp_labels: { severity: warning, job: holdfast, pod: a }
            exp_annotations: { summary: a cannot reach the API server. }

  - name: a pod that keeps restarting, one in back-off and one that restarted once
    interval: 1m
    input_series:
      - { series: 'process_start_time_seconds{job="holdfast", pod="a"}', values: 0+60x20 }
      - { series: 'up{job="holdfast", pod="b"}', values: 1x5 0x15 }
      - { series: 'process_start_time_seconds{job="holdfast", pod="c"}', values: 0x10 600x10 }
      - { series: 'up{job="holdfast", pod="c"}', values: 1x10 0 1x9 }
    alert_rule_test:
      - alertname: HoldfastCrashLooping
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, job: holdfast, pod: a }
            exp_annotations:
              summary: a keeps restarting or stays down; kubectl describe pod says why.
          - exp_labels: { severity: warning, job: holdfast, pod: b }
            exp_annotations:
              summary: b keeps restarting or stays down; kubectl describe pod says why.

  - name: a proxy that stays unreachable, and one that is briefly behind
    interval: 1m
    input_series:
      - { series: 'holdfast_proxies{job="holdfast", fleet="a", state="unreachable"}', values: 1x8 }
      - { series: 'holdfast_proxies{job="holdfast", fleet="b", state="in_sync"}', values: 2x8 }
      - series: 'holdfast_proxies{job="holdfast", fleet="b", state="out_of_sync"}'
        values: 0x5 1x3
    alert_rule_test:
      - alertname: HoldfastProxyStale
        eval_time: 8m
        exp_alerts:
          - exp_labels: { severity: critical, job: holdfast, fleet: a }
            exp_annotations:
              summary: A proxy of a is unreachable or does not take its config.

  - name: a kind whose watch keeps failing
    interval: 1m
    input_series:
      - { series: 'holdfast_kind_stale_seconds{job="holdfast", kind="Service"}', values: 0+60x6 }
      - { series: 'holdfast_kind_stale_seconds{job="holdfast", kind="Ingress"}', values: 5x6 }
    alert_rule_test:
      - alertname: HoldfastKindStale
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: warning, job: holdfast, kind: Service }
            exp_annotations:
              summary: Changes to Service objects have gone unseen for over five minutes.

  - name: an object that stays rejected, and one that is put right
    interval: 1m
    input_series:
      - { series: 'holdfast_rejected_objects{job="holdfast", kind="Ingress"}', values: 1x16 }
      - { series: 'holdfast_rejected_objects{job="holdfast", kind="Gateway"}', values: 1x10 0x6 }
    alert_rule_test:
      - alertname: HoldfastObjectsRejected
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: warning, job: holdfast, kind: Ingress }
            exp_annotations:
              summary: Some Ingress is not served as written; its Events name the field and the fix.

  - name: a served certificate with a day left, and one with a month
    interval: 1m
    input_series:
      - series: 'holdfast_proxy_certificate_expiry_timestamp_seconds{job="holdfast", secret_namespace="shop", secret="a"}'
        values: 86400x16
      - series: 'holdfast_proxy_certificate_expiry_timestamp_seconds{job="holdfast", secret_namespace="shop", secret="b"}'
        values: 2592000x16
    alert_rule_test:
      - alertname: HoldfastCertificateExpiring
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: warning, job: holdfast, secret_namespace: shop, secret: a }
            exp_annotations: { summary: The certificate in shop/a expires within a week. }

  - name: an admin certificate with a day left, and one with a month
    interval: 1m
    input_series:
      - series: 'holdfast_proxy_admin_certificate_expiry_timestamp_seconds{job="holdfast", pod="a", file="tls.crt"}'
        values: 86400x16
      - series: 'holdfast_proxy_admin_certificate_expiry_timestamp_seconds{job="holdfast", pod="b", file="tls.crt"}'
        values: 2592000x16
    alert_rule_test:
      - alertname: HoldfastAdminCertificateExpiring
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: warning, job: holdfast, pod: a, file: tls.crt }
            exp_annotations: { summary: tls.crt of a was not renewed and expires within a week. }

  - name: a fleet that is held for another cluster, and one that is not
    interval: 1m
    input_series:
      - { series: 'holdfast_held_proxies{job="holdfast", fleet="ingress/a"}', values: 0 2 2 2 }
      - { series: 'holdfast_held_proxies{job="holdfast", fleet="ingress/b"}', values: 0 0 0 0 }
    alert_rule_test:
      - alertname: HoldfastProxyHeld
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: critical, job: holdfast, fleet: ingress/a }
            exp_annotations:
              summary: A proxy of ingress/a keeps another cluster's config; holdfast status says how to go ahead.

  - name: a proxy that cannot save its config, and one that has none yet
    interval: 1m
    input_series:
      - { series: 'holdfast_proxy_state_saved{job="holdfast", pod="a"}', values: 0x6 }
      - { series: 'holdfast_ready{job="holdfast", pod="a"}', values: 1x6 }
      - { series: 'holdfast_proxy_state_saved{job="holdfast", pod="b"}', values: 0x6 }
      - { series: 'holdfast_ready{job="holdfast", pod="b"}', values: 0x6 }
    alert_rule_test:
      - alertname: HoldfastProxyStateUnsaved
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: warning, job: holdfast, pod: a }
            exp_annotations:
              summary: a cannot save its config, so a restart would take it back to an older one.

  - name: a store that stays down, and one that is soon back
    interval: 1m
    input_series:
      - { series: 'holdfast_proxy_rate_limit_store_down{job="holdfast", pod="a"}', values: 1x6 }
      - { series: 'holdfast_proxy_rate_limit_store_down{job="holdfast", pod="b"}', values: 1x2 0x3 }
    alert_rule_test:
      - alertname: HoldfastRateLimitStoreDown
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: warning, job: holdfast, pod: a }
            exp_annotations:
              summary: a cannot use the rateLimitStore, and enforces its share of each limit; its log says why.

  - name: a route that fails, a busy one with few errors, a quiet one with an error a minute, and a closed one
    interval: 1m
    input_series:
      - series: 'holdfast_route_requests_total{job="holdfast", route_kind="Ingress", route_namespace="a", route_name="failing", code="200"}'
        values: 0+600x12
      - series: 'holdfast_route_requests_total{job="holdfast", route_kind="Ingress", route_namespace="a", route_name="failing", code="503"}'
        values: 0+60x12
      - series: 'holdfast_route_requests_total{job="holdfast", route_kind="Ingress", route_namespace="a", route_name="busy", code="200"}'
        values: 0+6000x12
      - series: 'holdfast_route_requests_total{job="holdfast", route_kind="Ingress", route_namespace="a", route_name="busy", code="500"}'
        values: 0+60x12
      - series: 'holdfast_route_requests_total{job="holdfast", route_kind="Ingress", route_namespace="a", route_name="quiet", code="502"}'
        values: 0+1x12
      - series: 'holdfast_route_closed_rules{job="holdfast", route_kind="Ingress", route_namespace="a", route_name="closed"}'
        values: 2x12
    alert_rule_test:
      - alertname: HoldfastRouteErrors
        eval_time: 11m
        exp_alerts:
          - exp_labels:
              {
                severity: warning,
                job: holdfast,
                route_kind: Ingress,
                route_namespace: a,
                route_name: failing,
              }
            exp_annotations:
              { summary: Ingress a/failing answers over 5% of its requests with a 5xx. }
      - alertname: HoldfastRouteClosed
        eval_time: 6m
        exp_alerts:
          - exp_labels:
              {
                severity: warning,
                job: holdfast,
                route_kind: Ingress,
                route_namespace: a,
                route_name: closed,
              }
            exp_annotations:
              { summary: Ingress a/closed has closed rules; holdfast check says why. }

  - name: a route that hangs, a busy one that some clients leave, and a quiet one
    interval: 1m
    input_series:
      - series: 'holdfast_route_requests_total{job="holdfast", route_kind="Ingress", route_namespace="a", route_name="hung", code="499"}'
        values: 0+60x12
      - series: 'holdfast_route_requests_total{job="holdfast", route_kind="Ingress", route_namespace="a", route_name="busy", code="499"}'
        values: 0+60x12
      - series: 'holdfast_route_requests_total{job="holdfast", route_kind="Ingress", route_namespace="a", route_name="busy", code="200"}'
        values: 0+600x12
      - series: 'holdfast_route_requests_total{job="holdfast", route_kind="Ingress", route_namespace="a", route_name="quiet", code="499"}'
        values: 0+1x12
    alert_rule_test:
      - { alertname: HoldfastRouteClientsLeaving, eval_time: 4m }
      - alertname: HoldfastRouteClientsLeaving
        eval_time: 11m
        exp_alerts:
          - exp_labels:
              severity: warning
              job: holdfast
              route_kind: Ingress
              route_namespace: a
              route_name: hung
            exp_annotations:
              summary: Over 20% of the clients of Ingress a/hung leave before any answer; its backend may hang.

  - name: gRPC calls that fail by the server's fault, and by the client's
    interval: 1m
    input_series:
      - series: 'holdfast_route_requests_total{job="holdfast", route_kind="Ingress", route_namespace="a", route_name="failing", code="200"}'
        values: 0+600x12
      - series: 'holdfast_route_grpc_failures_total{job="holdfast", route_kind="Ingress", route_namespace="a", route_name="failing", grpc_code="UNAVAILABLE"}'
        values: 0+60x12
      - series: 'holdfast_route_requests_total{job="holdfast", route_kind="Ingress", route_namespace="a", route_name="asked", code="200"}'
        values: 0+600x12
      - series: 'holdfast_route_grpc_failures_total{job="holdfast", route_kind="Ingress", route_namespace="a", route_name="asked", grpc_code="NOT_FOUND"}'
        values: 0+300x12
    alert_rule_test:
      - { alertname: HoldfastRouteGrpcErrors, eval_time: 4m }
      - alertname: HoldfastRouteGrpcErrors
        eval_time: 11m
        exp_alerts:
          - exp_labels:
              severity: warning
              job: holdfast
              route_kind: Ingress
              route_namespace: a
              route_name: failing
            exp_annotations:
              summary: Ingress a/failing fails over 5% of its gRPC calls.

  - name: a Service that breaks off many responses, one that breaks off few, and one that resets streams
    interval: 1m
    input_series:
      - series: 'holdfast_proxy_responses_total{job="holdfast", service_namespace="a", service_name="dying", service_port="80", code="2xx"}'
        values: 0+600x12
      - series: 'holdfast_proxy_incomplete_responses_total{job="holdfast", service_namespace="a", service_name="dying", service_port="80"}'
        values: 0+60x12
      - series: 'holdfast_proxy_responses_total{job="holdfast", service_namespace="a", service_name="busy", service_port="80", code="2xx"}'
        values: 0+6000x12
      - series: 'holdfast_proxy_incomplete_responses_total{job="holdfast", service_namespace="a", service_name="busy", service_port="80"}'
        values: 0+60x12
      - series: 'holdfast_proxy_requests_total{job="holdfast", service_namespace="a", service_name="stream", service_port="80"}'
        values: 0+60x12
      - series: 'holdfast_proxy_incomplete_responses_total{job="holdfast", service_namespace="a", service_name="stream", service_port="80"}'
        values: 0+60x12
    alert_rule_test:
      - { alertname: HoldfastIncompleteResponses, eval_time: 4m }
      - alertname: HoldfastIncompleteResponses
        eval_time: 11m
        exp_alerts:
          - exp_labels:
              severity: warning
              job: holdfast
              service_namespace: a
              service_name: dying
              service_port: '80'
            exp_annotations:
              summary: Service a/dying breaks off over 5% of its responses after their headers.

  - name: streams with no pod, streams past their budget, a few that fail, and a Service of HTTP
    interval: 1m
    input_series:
      - series: 'holdfast_proxy_requests_total{job="holdfast", service_namespace="a", service_name="dead", service_port="80"}'
        values: 0+60x12
      - series: 'holdfast_proxy_connect_errors_total{job="holdfast", service_namespace="a", service_name="dead", service_port="80"}'
        values: 0+60x12
      - series: 'holdfast_proxy_requests_total{job="holdfast", service_namespace="a", service_name="full", service_port="80"}'
        values: 0+60x12
      - series: 'holdfast_proxy_over_budget_total{job="holdfast", service_namespace="a", service_name="full", service_port="80"}'
        values: 0+30x12
      - series: 'holdfast_proxy_requests_total{job="holdfast", service_namespace="a", service_name="busy", service_port="80"}'
        values: 0+6000x12
      - series: 'holdfast_proxy_connect_errors_total{job="holdfast", service_namespace="a", service_name="busy", service_port="80"}'
        values: 0+60x12
      - series: 'holdfast_proxy_requests_total{job="holdfast", service_namespace="a", service_name="web", service_port="80"}'
        values: 0+60x12
      - series: 'holdfast_proxy_connect_errors_total{job="holdfast", service_namespace="a", service_name="web", service_port="80"}'
        values: 0+60x12
      - series: 'holdfast_proxy_responses_total{job="holdfast", service_namespace="a", service_name="web", service_port="80", code="5xx"}'
        values: 0+60x12
    alert_rule_test:
      - { alertname: HoldfastStreamsFailing, eval_time: 4m }
      - alertname: HoldfastStreamsFailing
        eval_time: 11m
        exp_alerts:
          - exp_labels:
              severity: warning
              job: holdfast
              service_namespace: a
              service_name: dead
              service_port: '80'
            exp_annotations:
              summary: Over 5% of the TCP or TLS connections to Service a/dead reach no pod.
          - exp_labels:
              severity: warning
              job: holdfast
              service_namespace: a
              service_name: full
              service_port: '80'
            exp_annotations:
              summary: Over 5% of the TCP or TLS connections to Service a/full reach no pod.

  - name: a UDP port with no endpoint, and one that drains
    interval: 1m
    input_series:
      - series: 'holdfast_proxy_udp_datagrams_total{job="holdfast", deployment="edge", port="53", direction="to_backend"}'
        values: 0+0x12
      - series: 'holdfast_proxy_udp_dropped_datagrams_total{job="holdfast", deployment="edge", port="53", reason="no_endpoint"}'
        values: 0+60x12
      - series: 'holdfast_proxy_udp_datagrams_total{job="holdfast", deployment="edge", port="123", direction="to_backend"}'
        values: 0+60x12
      - series: 'holdfast_proxy_udp_dropped_datagrams_total{job="holdfast", deployment="edge", port="123", reason="draining"}'
        values: 0+60x12
    alert_rule_test:
      - { alertname: HoldfastUdpDropping, eval_time: 4m }
      - alertname: HoldfastUdpDropping
        eval_time: 11m
        exp_alerts:
          - exp_labels:
              severity: warning
              job: holdfast
              deployment: edge
              port: '53'
            exp_annotations:
              summary: UDP port 53 of edge drops over 5% of its datagrams.
