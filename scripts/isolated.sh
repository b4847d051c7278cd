#!/usr/bin/env bash
# Runs a command in network and PID namespaces of its own. Nothing it starts outlives it or reaches
# another host, and backends can have addresses that an EndpointSlice accepts (loopback is refused):
# all of 10.99.0.0/16 and fd99::/64 is local.
set -euo pipefail

if [[ ${1:-} == --inside ]]; then
  shift
  ip link set lo up
  ip address add 10.99.0.1/16 dev lo
  ip -6 route add local fd99::/64 dev lo
  sysctl -qw net.ipv6.ip_nonlocal_bind=1 # this namespace's setting, not the host's
  export HOLDFAST_TEST_ISOLATED=1
  # No other host is in reach, and reading a CA bundle adds 85 ms to the start of every Node process.
  unset NODE_EXTRA_CA_CERTS
  # Bash stays as the namespace's init, so that orphans are reaped.
  "$@"
  exit
fi

user=()
((EUID == 0)) || user=(--map-root-user)
if ! unshare "${user[@]}" --net true; then
  echo "isolated: cannot make a network namespace. Run as root, or allow user namespaces:" >&2
  echo "  sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0" >&2
  exit 1
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
TMPDIR=$scratch unshare "${user[@]}" --net --pid --fork --kill-child --mount-proc "$0" --inside "$@"
