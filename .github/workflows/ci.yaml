name: CI

on:
  pull_request:
  push:
    branches: [main]
  workflow_call:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the compatibility tests build each release from its commit
      - uses: actions/setup-node@v4
        with:
          node-version: 24.16.0
      - uses: actions/setup-go@v5
        with:
          go-version: stable
      - uses: mamba-org/setup-micromamba@v2

      # The tests' own node needs cgroup v1, which these runners lack, so they get a disposable cluster.
      - name: Start a cluster
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq debian-archive-keyring
          go install sigs.k8s.io/kind@v0.30.0
          go install sigs.k8s.io/cloud-provider-kind@v0.7.0
          kind create cluster --wait 2m
          kind get kubeconfig >"$RUNNER_TEMP/kubeconfig"
          kubectl label node kind-control-plane node.kubernetes.io/exclude-from-external-load-balancers-
          cloud-provider-kind >"$RUNNER_TEMP/balancers.log" 2>&1 &
          node=$(docker inspect --format '{{.NetworkSettings.Networks.kind.IPAddress}}' kind-control-plane)
          sudo ip route add 10.244.0.0/16 via "$node"

      - name: Run CI
        run: >-
          sudo env PATH="$PATH" E2E_KUBECONFIG="$RUNNER_TEMP/kubeconfig"
          E2E_NODE_EXEC='docker exec -i kind-control-plane' .ci/run
