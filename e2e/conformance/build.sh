#!/usr/bin/env bash
# Compiles the suite and makes the images that its manifests name, while the network is at hand.
set -euo pipefail
cd "$(dirname "$0")/../.."
source e2e/conformance/go-env.sh
readonly OUT=$PWD/.tools/e2e/conformance MODULE=sigs.k8s.io/gateway-api/conformance

mkdir -p "$OUT"
go -C e2e/conformance build -o "$OUT/" ./summary "$MODULE/echo-basic"
go -C e2e/conformance test -c -vet=off -o "$OUT/conformance.test"

suite=$(go -C e2e/conformance list -m -f '{{.Dir}}' "$MODULE")
tags_of() { grep -rhoE --include '*.yaml' "registry\.k8s\.io/\S+/$1:\S+" "$suite"/{base,tests} | sort -u | paste -sd,; }
e2e/images/program.sh "$(tags_of echo-basic)" "$OUT/echo-basic" >"$OUT/echo-basic.tar"
e2e/images/program.sh "$(tags_of coredns)" coredns >"$OUT/coredns.tar"
