#!/usr/bin/env bash
# Enters new namespaces and starts the cluster's components in them. node.sh runs this.
set -euo pipefail
cd "$(dirname "$0")/../.."
source e2e/node/layout.sh
source e2e/node/containment.sh
source e2e/node/load-balancer.sh

if [[ ${1:-} != --inside ]]; then
  join_new_cgroups
  echo $$ >"$STATE/launcher.pid"
  exec unshare --net --mount --pid --uts --ipc --cgroup --fork --kill-child --mount-proc \
    --propagation private catatonit -- e2e/node/boot.sh --inside
fi
[[ $PPID == 1 && $$ == 2 ]] || die "boot.sh is internal; use node.sh up"

readonly PKI=$STATE/pki ETC=$STATE/etc
export KUBECONFIG=$PKI/admin.kubeconfig

start() { "$@" >"/var/log/$1.log" 2>&1 & }

start_api_server() {
  # etcd's data is disposable: on tmpfs it never waits for the disk.
  start etcd --data-dir /run/etcd --logger zap \
    --listen-client-urls http://127.0.0.1:2379 --advertise-client-urls http://127.0.0.1:2379
  start kube-apiserver --etcd-servers http://127.0.0.1:2379 \
    --advertise-address "$NODE_IP" --bind-address "$NODE_IP" \
    --service-cluster-ip-range "$SERVICE_NET.0.0/17" \
    --authorization-mode Node,RBAC \
    --enable-admission-plugins NodeRestriction,OwnerReferencesPermissionEnforcement \
    --client-ca-file "$PKI/ca.crt" \
    --tls-cert-file "$PKI/serving.crt" --tls-private-key-file "$PKI/serving.key" \
    --service-account-issuer https://kubernetes.default.svc \
    --service-account-key-file "$PKI/sa.key" --service-account-signing-key-file "$PKI/sa.key" \
    --kubelet-preferred-address-types InternalIP --kubelet-certificate-authority "$PKI/ca.crt" \
    --kubelet-client-certificate "$PKI/admin.crt" --kubelet-client-key "$PKI/admin.key"
}

start_runtime() {
  start containerd --config "$ETC/containerd.toml"
  wait_for containerd ctr version
  e2e/images/program.sh localhost/pause:local catatonit -P | ctr -n k8s.io images import -
}

start_controllers() {
  start kube-controller-manager --kubeconfig "$PKI/controller-manager.kubeconfig" \
    --leader-elect=false --secure-port 0 --use-service-account-credentials \
    --kube-api-qps 200 --kube-api-burst 400 \
    --root-ca-file "$PKI/ca.crt" --service-account-private-key-file "$PKI/sa.key" \
    --flex-volume-plugin-dir /var/lib/kubelet/volume-plugins \
    --feature-gates WatchListClient=false # etcd 3.4 is too old for streaming lists
  start kube-scheduler --kubeconfig "$PKI/scheduler.kubeconfig" --leader-elect=false --secure-port 0
  start kubelet --kubeconfig "$PKI/kubelet.kubeconfig" --config "$ETC/kubelet.yaml" --node-ip "$NODE_IP"
}

start_services() {
  # Zero means "leave alone": the conntrack table's size is the host's.
  start kube-proxy --kubeconfig "$PKI/proxy.kubeconfig" --cluster-cidr "$POD_CIDR" \
    --proxy-mode nftables --conntrack-max-per-core 0 --oom-score-adj 0
  start coredns -conf "$ETC/Corefile"
  start assign_load_balancers
}

contain_mounts
contain_network
start_api_server
start_runtime
wait_for kube-apiserver kubectl get --raw /readyz
start_controllers
wait_for "a Ready node" kubectl wait --for condition=Ready "node/$NODE_NAME" --timeout 5s
start_services
wait_for kube-proxy curl -fsS http://127.0.0.1:10256/healthz
wait_for CoreDNS getent hosts kubernetes.default.svc.cluster.local
wait_for "the default service account" kubectl get serviceaccount/default configmap/kube-root-ca.crt
touch "$STATE/ready"
wait
