#!/usr/bin/env bash
# Installs what the tests on a real node need: setup.sh NEED..., as scripts/setup.sh does.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/installers.sh
source scripts/installers.sh

need_clients() {
  from_conda kubernetes-client=1.34 kubectl
  from_conda kubernetes-helm=4 helm
}

need_prometheus() {
  from_conda prometheus prometheus
  have promtool && return
  # conda-forge has no promtool. Debian's package is only unpacked: installed, it starts a server.
  say "unpacking promtool"
  mkdir -p "$TOOLS/prometheus"
  (
    cd "$TOOLS/prometheus"
    apt-get download -qq prometheus 2>/dev/null || { apt-get update -qq && apt-get download -qq prometheus; }
    dpkg-deb --extract prometheus_*.deb .
  )
  ln -sf "$TOOLS/prometheus/usr/bin/promtool" "$TOOLS/bin/"
}

need_builder() {
  from_apt buildah:buildah mmdebstrap:mmdebstrap unshare:util-linux
}

need_node() {
  from_apt containerd:containerd runc:runc catatonit:catatonit \
    /usr/lib/cni/bridge:containernetworking-plugins ip:iproute2 nft:nftables iptables:iptables \
    openssl:openssl curl:curl pgrep:procps
  from_conda etcd=3.4 etcd
  from_conda kubernetes-server=1.34 kubelet kube-{apiserver,controller-manager,scheduler,proxy}
  from_conda coredns coredns
  need_clients
}

need_conformance() {
  scripts/setup.sh gateway-api
  from_conda go-nocgo go
  from_conda coredns coredns
}

need_acme() {
  scripts/setup.sh gateway-api
  from_conda go-nocgo go
  from_apt pebble:pebble
}

for need; do "need_$need"; done
