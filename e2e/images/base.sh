#!/usr/bin/env bash
# Prints the path of a root file system that stands in for the Dockerfile's base where no image
# registry can be reached: Debian 13 from its packages, and Node.js from conda-forge.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/installers.sh
source scripts/installers.sh

read -r NODE_VERSION SUITE < <(sed -n 's/^ARG BASE=node:\(.*\)-\(.*\)-slim$/\1 \2/p' Dockerfile)
readonly ARCHIVE=$TOOLS/e2e/base-$SUITE-node$NODE_VERSION.tar

add_node() {
  local root=$1 prefix
  prefix=$(image_node)
  mkdir -p "$root"/opt/node/{bin,lib}
  cp -a "$prefix"/bin/{node,npm,npx} "$root/opt/node/bin"
  cp -a "$prefix"/lib/{*.so*,node_modules} "$root/opt/node/lib"
  ln -s /opt/node/bin/{node,npm,npx} "$root/usr/local/bin"
}

# The build stage installs packages from the registry that this machine uses and trusts.
add_npm_settings() {
  local root=$1
  cp "${SSL_CERT_FILE:-/etc/ssl/certs/ca-certificates.crt}" "$root/root/npm-ca.crt"
  printf '%s\n' "registry=$(npm config get registry)" cafile=/root/npm-ca.crt prefix=/usr/local \
    >"$root/root/.npmrc"
}

if [[ ! -f $ARCHIVE ]]; then
  say "making a Debian $SUITE base image"
  root=$TOOLS/e2e/base-root
  rm -rf --one-file-system "$root"
  mkdir -p "$root"
  unshare --mount mmdebstrap --quiet --variant=apt \
    --dpkgopt=force-unsafe-io --dpkgopt='path-exclude=/usr/share/doc/*' \
    --dpkgopt='path-exclude=/usr/share/locale/*' --dpkgopt='path-exclude=/usr/share/man/*' \
    "$SUITE" "$root" ${DEBIAN_MIRROR:+"$DEBIAN_MIRROR"} >&2
  add_node "$root"
  add_npm_settings "$root"
  tar -C "$root" -cf "$ARCHIVE.part" .
  mv "$ARCHIVE.part" "$ARCHIVE"
  rm -rf --one-file-system "$root"
fi
echo "$ARCHIVE"
