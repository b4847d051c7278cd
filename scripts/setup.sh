#!/usr/bin/env bash
# Installs what a make target needs: setup.sh NEED..., where a need is one of the need_* functions.
# Programs already on PATH (or in KUBEBUILDER_ASSETS) win; the rest go to the ignored .tools folder.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/installers.sh
source scripts/installers.sh

need_packages() {
  have node || die "Node.js 20.19 or later is missing; see https://nodejs.org"
  local pnpm stamp=node_modules/.installed
  pnpm=$(node -p 'require("./package.json").packageManager')
  if [[ ! -x $TOOLS/bin/pnpm ]]; then
    say "installing $pnpm"
    npm install --silent --global --prefix "$TOOLS" "$pnpm"
  fi
  [[ $stamp -nt pnpm-lock.yaml ]] && return
  pnpm install --frozen-lockfile --ignore-scripts
  touch "$stamp"
}

need_control_plane() {
  from_conda etcd=3.4 etcd etcdctl
  from_conda kubernetes-server=1.34 kube-apiserver
  from_conda kubernetes-client=1.34 kubectl
}

# The Debian suite that has each line of HAProxy. The image ships trixie's.
declare -rA HAPROXY_SUITES=([2.6]=bookworm [3.0]=trixie [3.2]=forky)
readonly SHIPPED_HAPROXY=3.0

# Unpacks the line named by $HAPROXY into .tools/haproxy/LINE, which the Makefile puts first on PATH.
need_haproxy() {
  from_apt ip:iproute2 sysctl:procps unshare:util-linux openssl:openssl curl:curl
  local line=${HAPROXY:-$SHIPPED_HAPROXY}
  local suite=${HAPROXY_SUITES[$line]:-} directory=$TOOLS/haproxy/$line
  [[ $suite ]] || die "HAPROXY is $line; choose one of: ${!HAPROXY_SUITES[*]}"
  [[ -x $directory/haproxy ]] && return
  say "unpacking HAProxy $line from Debian $suite"
  (from_apt patchelf:patchelf) && scripts/unpack-debian.sh "$suite" haproxy "$directory" && return
  # A line that was asked for by name has no substitute.
  [[ $line == "$SHIPPED_HAPROXY" ]] || die "cannot unpack HAProxy $line"
  from_apt haproxy:haproxy
  say "cannot unpack the image's HAProxy $line; using $(command -v haproxy): $(haproxy -v | head -n 1)"
}

need_bench() {
  from_conda traefik=3.7 traefik
  from_apt wrk:wrk h2load:nghttp2-client taskset:util-linux
  local node
  node=$(image_node)
  mkdir -p "$TOOLS/bench"
  ln -sf "$node/bin/node" "$TOOLS/bench/"
  need_nginx
}

need_nginx() {
  have nginx && return
  # Unpacked, since installing the package would start nginx as a system service. Debian keeps the
  # program in nginx-light up to bullseye, and since then in nginx, on which nginx-light depends.
  say "unpacking nginx-light"
  local directory=$TOOLS/nginx package
  rm -rf "$directory"
  mkdir -p "$directory"
  (cd "$directory" && apt-get -qq -o "APT::Sandbox::User=$(id -un)" download nginx-light nginx) ||
    die "cannot download nginx-light. Run: sudo apt-get update; or put nginx on PATH"
  for package in "$directory"/*.deb; do dpkg-deb --extract "$package" "$directory"; done
  "$directory/usr/sbin/nginx" -v 2>/dev/null || die "$directory/usr/sbin/nginx does not run; put nginx on PATH"
  ln -sf "$directory/usr/sbin/nginx" "$TOOLS/bin/"
}

# A curl that speaks HTTP/3, as curl-http3. Neither bookworm's nor conda-forge's does.
need_http3_client() {
  have curl-http3 && return
  if have curl && [[ $(curl --version) == *HTTP3* ]]; then
    ln -sf "$(command -v curl)" "$TOOLS/bin/curl-http3"
    return
  fi
  say "unpacking curl from Debian trixie"
  from_apt patchelf:patchelf
  scripts/unpack-debian.sh trixie curl "$TOOLS/curl" ||
    die "cannot unpack curl; put one that speaks HTTP/3 on PATH, as curl-http3"
  ln -sf "$TOOLS/curl/curl" "$TOOLS/bin/curl-http3"
}

# What the tests of logins, shared rate limits, snippets and HTTP/3 run against or with.
need_services() {
  from_apt chromium:chromium
  from_conda valkey-server valkey-server
  need_nginx
  need_http3_client
}

need_linters() {
  from_apt luacheck:lua-check shellcheck:shellcheck
  from_conda actionlint actionlint
}

# Links .tools/gateway-api to the Go module that e2e/conformance/go.mod pins; it holds the CRDs.
need_gateway_api() {
  local stamp=$TOOLS/gateway-api.installed module=sigs.k8s.io/gateway-api
  [[ $stamp -nt e2e/conformance/go.mod && -d $TOOLS/gateway-api ]] && return
  from_conda go-nocgo go
  say "downloading $module"
  go -C e2e/conformance mod download "$module"
  ln -sfn "$(go -C e2e/conformance list -m -f '{{.Dir}}' "$module")" "$TOOLS/gateway-api"
  touch "$stamp"
}

# Builds each release of envtest/releases.json from its commit, into .tools/releases/VERSION.
need_releases() {
  local version commit source
  while read -r version commit; do
    [[ -d $TOOLS/releases/$version ]] && continue
    if ! git cat-file -e "$commit" 2>/dev/null; then
      say "this clone lacks the commit of release $version, so its compatibility tests are skipped"
      continue
    fi
    say "building release $version"
    source=$(mktemp -d)
    git archive "$commit" | tar -x -C "$source"
    (cd "$source" && pnpm install --silent --frozen-lockfile --ignore-scripts &&
      node_modules/.bin/tsx scripts/build.ts) </dev/null
    mkdir -p "$TOOLS/releases"
    mv "$source/dist" "$TOOLS/releases/$version"
    rm -rf "$source"
  done < <(node -p 'Object.entries(require("./envtest/releases.json")).map((pair) => pair.join(" ")).join("\n")')
}

for need; do "need_${need//-/_}"; done
