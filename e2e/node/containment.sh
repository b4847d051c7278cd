# shellcheck shell=bash
# Keeps the node's cgroups, mounts and network apart from the host's.

# Prints "CONTROLLERS PATH" for each cgroup v1 hierarchy this process is in.
own_cgroups() { awk -F: '$2 != "" {print $2, $3}' /proc/self/cgroup; }

# Joins a new child of the caller's cgroup in each hierarchy, so the caller's limits still apply.
# That child becomes the root of the node's cgroup namespace.
join_new_cgroups() {
  local controllers path parent dir
  while read -r controllers path; do
    parent=/sys/fs/cgroup/${controllers#name=}${path%/}
    dir=$parent/holdfast-node-$$
    mkdir "$dir"
    echo "$dir" >>"$STATE/cgroups"
    if [[ $controllers == cpuset ]]; then # a new cpuset is empty and takes no tasks
      cat "$parent/cpuset.cpus" >"$dir/cpuset.cpus"
      cat "$parent/cpuset.mems" >"$dir/cpuset.mems"
    fi
    # Else, on a busy host, the whole cluster would get the CPU share of a single process.
    [[ ! -f $dir/cpu.shares ]] || echo 4096 >"$dir/cpu.shares"
    echo $$ >"$dir/cgroup.procs"
  done <<<"$(own_cgroups)"
}

remove_cgroups() {
  local dir
  while read -r dir; do
    [[ ! -d $dir ]] || wait_for "$dir to empty" find "$dir" -depth -type d -delete
  done <"$STATE/cgroups"
}

contain_mounts() {
  # kubelet, containerd and CNI have paths hard-coded under these. Until /run is
  # private, -n keeps mount from creating /run/mount on the host.
  mount -n --bind "$STATE/etc/resolv.conf" /etc/resolv.conf
  mount -n -t tmpfs -o mode=755 tmpfs /run
  ln -s "$STATE" /run/node # a fixed path for the files in etc/ to name
  mount --bind "$STATE/lib" /var/lib
  mount --bind "$STATE/log" /var/log

  # Global sysctls become read-only; /proc/sys/net belongs to our netns.
  mount --bind /proc/sys /proc/sys
  mount --bind /proc/sys/net /proc/sys/net
  mount -o remount,bind,ro /proc/sys
  # kubelet exits unless these read as it likes (the KubeletInUserNamespace gate does
  # not help outside a user namespace). Show it plain files; the kernel is untouched.
  local setting file
  for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
    kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
    file=$STATE/etc/sysctl.${setting//[\/=]/.}
    echo "${setting#*=}" >"$file"
    mount --bind -o ro "$file" "/proc/sys/${setting%=*}"
  done

  # A read-only sysfs for our netns, with cgroup mounts rooted at our subtree.
  umount --lazy /sys
  mount -t sysfs sysfs /sys
  mount -o remount,bind,ro /sys
  mount -t tmpfs -o mode=755 tmpfs /sys/fs/cgroup
  local controllers options
  own_cgroups | while read -r controllers _; do
    options=$controllers
    [[ $controllers != name=* ]] || options=none,$controllers
    mkdir "/sys/fs/cgroup/${controllers#name=}"
    mount -t cgroup -o "$options" cgroup "/sys/fs/cgroup/${controllers#name=}"
  done

  mount --make-rshared / # new peer groups: nothing propagates to the host
}

contain_network() {
  hostname "$NODE_NAME"
  ip link set lo up
  # A bridge with no ports stands in for a dummy link. There is no default route;
  # virtual addresses need a route only so that packets reach kube-proxy's DNAT.
  ip link add node0 type bridge
  ip address add "$NODE_IP/32" dev node0
  ip link set node0 up
  ip route add "$SERVICE_NET.0.0/16" dev node0 src "$NODE_IP"
  ip route add "$LB_NET.0.0/16" dev node0 src "$NODE_IP"
  sysctl -qw net.ipv4.ip_forward=1 net.bridge.bridge-nf-call-iptables=1
}
