#!/usr/bin/env bash
# A real single-node Kubernetes cluster (etcd, control plane, kubelet, containerd, kube-proxy,
# CoreDNS) in namespaces of its own. Nothing is pulled, and it has no link or route to the outside.
#
#   node.sh up               boot, and wait until pods can be created
#   node.sh running          succeed if it is up
#   node.sh exec COMMAND...  run a command on the node, as cluster admin
#   node.sh down             stop everything and delete the state
#
# It needs root, a cgroup v1 or hybrid host, and `e2e/setup.sh node`. The node has its own /run,
# /var/lib and /var/log (on the host: .tools/e2e/node/log); other files are the host's. That keeps
# tests tidy, but is no security boundary: do not run privileged pods.
set -euo pipefail
ROOT=$(realpath "$(dirname "$0")/../..")
STATE=$ROOT/.tools/e2e/node
PATH=$ROOT/.tools/bin:$PATH:/usr/sbin
# shellcheck source=e2e/node/layout.sh
source "$ROOT/e2e/node/layout.sh"
# shellcheck source=e2e/node/containment.sh
source "$ROOT/e2e/node/containment.sh"
# shellcheck source=e2e/node/credentials.sh
source "$ROOT/e2e/node/credentials.sh"

# Prints the host PID of the node's init; fails if the node is not running.
init_pid() {
  local launcher
  launcher=$(cat "$STATE/launcher.pid" 2>/dev/null) || return 1
  grep -qs "/holdfast-node-$launcher\$" "/proc/$launcher/cgroup" || return 1 # the PID was reused
  pgrep -P "$launcher"
}

cmd_running() { [[ -e $STATE/ready ]] && init_pid >/dev/null; }

cmd_up() {
  [[ -n $(own_cgroups) ]] || die "a host with only cgroup v2 is not supported; name a cluster instead (see e2e/README.md)"
  case $STATE in /run/* | /var/lib/* | /var/log/*) die "the node would hide $ROOT; move the checkout" ;; esac
  ! cmd_running || die "already running"
  cmd_down # whatever a crash left behind
  mkdir -p "$STATE"/{lib,log}
  touch "$STATE/cgroups"
  cp -r "$ROOT/e2e/node/etc" "$STATE"
  write_credentials 2>"$STATE/log/openssl.log"

  env -i PATH="$PATH:$SYSTEM_PATH" HOME="$STATE" STATE="$STATE" \
    setsid "$ROOT/e2e/node/boot.sh" </dev/null >"$STATE/log/boot.log" 2>&1 &
  # Every wait in boot.sh has a deadline, and a failed boot ends the launcher.
  until [[ -e $STATE/ready ]]; do
    kill -0 $! 2>/dev/null || die "boot failed; logs are in $STATE/log: $(tail -n 3 "$STATE/log/boot.log")"
    sleep 0.2
  done
  echo "node: up in ${SECONDS}s" >&2
}

cmd_exec() {
  (($#)) || die "exec needs a command"
  local pid
  pid=$(init_pid) || die "not running"
  nsenter --target "$pid" --net --mount --pid --uts --ipc env --chdir "$PWD" \
    KUBECONFIG="$STATE/pki/admin.kubeconfig" KUBECACHEDIR="$STATE/.kube/cache" "$@"
}

cmd_down() {
  [[ -e $STATE ]] || return 0
  # The kernel ends a PID namespace with its init; mounts, links and rules follow.
  local pid
  if pid=$(init_pid); then kill -KILL "$pid"; fi
  [[ ! -f $STATE/cgroups ]] || remove_cgroups
  rm -rf --one-file-system "$STATE"
}

case ${1:-} in
  up | running | exec | down) ;;
  *) die "usage: ${0##*/} up | running | exec COMMAND... | down" ;;
esac
((EUID == 0)) || die "must run as root"
"cmd_$1" "${@:2}"
