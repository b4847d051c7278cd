# shellcheck shell=bash disable=SC2034
# The node's names and addresses. The files in etc/ repeat some of them.

NODE_NAME=node-1
NODE_IP=10.200.0.1
POD_CIDR=10.244.0.0/24
SERVICE_NET=10.96 # ClusterIPs come from the lower half of this /16
LB_NET=10.97      # ClusterIP 10.96.x.y gets 10.97.x.y; the upper half is for requested addresses
SYSTEM_PATH=/usr/sbin:/usr/bin:/sbin:/bin

die() {
  echo "node: $*" >&2
  exit 1
}

# wait_for DESCRIPTION COMMAND...
wait_for() {
  local deadline=$((SECONDS + 240))
  until "${@:2}" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || die "timed out waiting for $1; see $STATE/log"
    sleep 0.25
  done
}
