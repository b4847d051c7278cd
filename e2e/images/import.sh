#!/usr/bin/env bash
# Loads the image archive on standard input into the node. Runs under with-cluster.sh.
set -euo pipefail
read -ra on_node <<<"$E2E_NODE_EXEC"
"${on_node[@]}" ctr --namespace k8s.io images import - >/dev/null
