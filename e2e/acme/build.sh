#!/usr/bin/env bash
# Compiles cert-manager, and makes its images and Pebble's, while the network is at hand.
set -euo pipefail
cd "$(dirname "$0")/../.."
source e2e/conformance/go-env.sh
readonly OUT=$PWD/.tools/e2e/acme

mkdir -p "$OUT"
go -C e2e/acme build -o "$OUT/" ./controller ./acmesolver
ln -sfn "$(go -C e2e/acme list -m -f '{{.Dir}}' github.com/cert-manager/cert-manager)/deploy/crds" "$OUT/crds"

# A solver's pod must not run as root, and names no user of its own.
export IMAGE_USER=65532
for program in "$OUT/controller" "$OUT/acmesolver" pebble; do
  name=${program##*/}
  e2e/images/program.sh "localhost/acme/$name:local" "$program" >"$OUT/$name.tar"
done
