#!/usr/bin/env bash
# Runs a command where it can reach a cluster that holds a fresh image:  with-cluster.sh COMMAND...
# The command gets KUBECONFIG, E2E_IMAGE and E2E_NODE_EXEC. README.md lists the settings.
set -euo pipefail
cd "$(dirname "$0")/.."
readonly NODE=e2e/node/node.sh ARCHIVE=.tools/e2e/holdfast.tar

if [[ -n ${E2E_KUBECONFIG:-} ]]; then
  : "${E2E_NODE_EXEC:?must be a command that runs its arguments on the node, such as: docker exec -i kind-control-plane}"
  e2e/setup.sh builder clients
  export KUBECONFIG=$E2E_KUBECONFIG E2E_NODE_EXEC
  enter=()
else
  e2e/setup.sh builder node
  if ! $NODE running; then
    [[ -n ${KEEP:-} ]] || trap '$NODE down' EXIT
    $NODE up
  fi
  export E2E_NODE_EXEC=env
  enter=("$NODE" exec)
fi

E2E_IMAGE=$(e2e/images/holdfast.sh "$ARCHIVE")
export E2E_IMAGE
"${enter[@]}" e2e/images/import.sh <"$ARCHIVE"
"${enter[@]}" "$@"
