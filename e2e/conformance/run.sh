#!/usr/bin/env bash
# Installs the chart and runs the suite: run.sh [core | TEST[,TEST...]]. Runs under with-cluster.sh.
set -euo pipefail
shopt -s extglob
cd "$(dirname "$0")/../.."
source e2e/conformance/go-env.sh
readonly OUT=$PWD/.tools/e2e/conformance

for archive in "$OUT"/*.tar; do e2e/images/import.sh <"$archive"; done
# HTTPRoute's `retry` exists only in the experimental channel.
crds=(charts/holdfast/crds .tools/gateway-api/config/crd/experimental/gateway.networking.k8s.io_+([a-z]).yaml)
kubectl apply --server-side --force-conflicts "${crds[@]/#/--filename=}" >/dev/null
helm upgrade --install holdfast charts/holdfast --namespace holdfast --create-namespace --wait \
  --values e2e/conformance/values.yaml \
  --set "image.repository=${E2E_IMAGE%:*},image.tag=${E2E_IMAGE##*:}" >/dev/null
kubectl wait --for create gatewayclass/holdfast --timeout 2m >/dev/null
kubectl wait --for condition=Accepted gatewayclass/holdfast --timeout 2m >/dev/null

# The features to test are those that the GatewayClass claims, unless the selection says otherwise.
case ${1:-} in
  '') selection=(-report-output "$OUT/report.yaml") ;;
  # Unless these two are claimed, core tests demand that such listeners be refused.
  core) selection=(-supported-features 'TLSRouteModeTerminate,TLSRouteModeMixed') ;;
  *) selection=(-test.run "^TestConformance\$/^(${1//,/|})\$") ;;
esac
read -ra extra <<<"${CONFORMANCE_FLAGS:-}"

GOPROXY=off go -C e2e/conformance test -json -vet=off -count 1 -timeout 90m -parallel 8 . -args \
  -gateway-class holdfast -conformance-profiles GATEWAY-HTTP,GATEWAY-GRPC,GATEWAY-TLS,GATEWAY-TCP,GATEWAY-UDP \
  -usable-address "${E2E_USABLE_ADDRESS:-10.97.200.1}" -unusable-address 192.0.2.1 \
  -cleanup-base-resources="$([[ -n ${E2E_KUBECONFIG:-} ]] && echo true || echo false)" \
  -organization holdfast -project holdfast -url https://holdfast.dev -contact holdfast.dev \
  -version "$(node -p 'require("./package.json").version')" \
  "${selection[@]}" "${extra[@]}" |
  tee "$OUT/events.json" | "$OUT/summary" | tee "$OUT/summary.md"
