# shellcheck shell=bash
# The cluster's CA, its serving certificate and a kubeconfig for each component.

NEW_KEY=(-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 30)

# issue NAME SUBJECT [OPENSSL-ARG...]
issue() {
  openssl req -x509 -CA ca.crt -CAkey ca.key "${NEW_KEY[@]}" -subj "$2" \
    -keyout "$1.key" -out "$1.crt" -addext basicConstraints=CA:FALSE "${@:3}"
}

# write_kubeconfig NAME SUBJECT
write_kubeconfig() {
  issue "$1" "$2"
  cat >"$1.kubeconfig" <<END
apiVersion: v1
kind: Config
current-context: local
contexts: [{name: local, context: {cluster: local, user: local}}]
clusters: [{name: local, cluster: {server: "https://$NODE_IP:6443", certificate-authority: "$PWD/ca.crt"}}]
users: [{name: local, user: {client-certificate: "$PWD/$1.crt", client-key: "$PWD/$1.key"}}]
END
  chmod 600 "$1.kubeconfig"
}

write_credentials() (
  mkdir -m 700 "$STATE/pki"
  cd "$STATE/pki" || exit
  openssl req -x509 "${NEW_KEY[@]}" -subj /CN=node-ca -keyout ca.key -out ca.crt
  openssl ecparam -name prime256v1 -genkey -noout -out sa.key
  issue serving /CN=serving -addext \
    "subjectAltName=IP:$NODE_IP,IP:$SERVICE_NET.0.1,DNS:kubernetes.default.svc"
  write_kubeconfig admin /O=system:masters/CN=admin
  write_kubeconfig controller-manager /CN=system:kube-controller-manager
  write_kubeconfig scheduler /CN=system:kube-scheduler
  write_kubeconfig proxy /CN=system:kube-proxy
  write_kubeconfig kubelet "/O=system:nodes/CN=system:node:$NODE_NAME"
)
