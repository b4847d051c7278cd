# shellcheck shell=bash
# Plays the cloud provider: gives each LoadBalancer Service an address, which kube-proxy then serves.

# address_for CLUSTER-IP REQUESTED-IP. A request outside the pool gets nothing, as in a cloud.
address_for() {
  if [[ -z $2 ]]; then
    echo "$LB_NET${1#"$SERVICE_NET"}"
  elif [[ $2 =~ ^$LB_NET\.([0-9]+)\. ]] && ((BASH_REMATCH[1] >= 128)); then
    echo "$2"
  fi
}

assign_load_balancers() {
  local namespace name cluster_ip requested assigned wanted
  local row='{.metadata.namespace},{.metadata.name},{.spec.clusterIP},{.spec.loadBalancerIP},{.status.loadBalancer.ingress[0].ip}{"\n"}'
  while :; do
    kubectl get services -A --watch --field-selector spec.type=LoadBalancer -o "jsonpath=$row" |
      while IFS=, read -r namespace name cluster_ip requested assigned; do
        wanted=$(address_for "$cluster_ip" "$requested")
        [[ $wanted != "$assigned" ]] || continue
        kubectl -n "$namespace" patch service "$name" --subresource status --type merge -p \
          "{\"status\":{\"loadBalancer\":{\"ingress\":[${wanted:+{\"ip\":\"$wanted\"\}}]}}}" || true
      done || true
    sleep 1
  done
}
