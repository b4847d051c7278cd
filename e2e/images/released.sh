#!/usr/bin/env bash
# Builds the last release's image from its commit:  released.sh FOLDER
# The folder gets that commit as `source`, the image as `image.tar`, and the image's name as `name`.
set -euo pipefail
cd "$(dirname "$0")/../.."
readonly OUT=$PWD/$1

rm -rf "$OUT"
mkdir -p "$OUT/source"
git archive "$(node -p 'Object.values(require("./envtest/releases.json")).at(-1)')" | tar -x -C "$OUT/source"
e2e/images/holdfast.sh "$OUT/image.tar" "$OUT/source" >"$OUT/name"
