#!/usr/bin/env bash
# Packs the chart of a release, whose default image is the published one:
#   package-chart.sh VERSION IMAGE-REPOSITORY DIRECTORY
set -euo pipefail
cd "$(dirname "$0")/.."
readonly VERSION=$1 REPOSITORY=$2 DIRECTORY=$3

if ! grep -qxF "version: $VERSION" charts/holdfast/Chart.yaml; then
  echo "package-chart: the chart's version is not $VERSION. Set it in Chart.yaml and package.json, and tag again." >&2
  exit 1
fi
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -r charts/holdfast "$copy"
sed -i "s|^  repository: .*|  repository: $REPOSITORY|" "$copy/holdfast/values.yaml"
helm package "$copy/holdfast" --destination "$DIRECTORY"
