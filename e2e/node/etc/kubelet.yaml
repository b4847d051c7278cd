apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
cgroupDriver: cgroupfs
failCgroupV1: false
failSwapOn: false
oomScoreAdj: 0
clusterDNS: [10.200.0.1]
clusterDomain: cluster.local
volumePluginDir: /var/lib/kubelet/volume-plugins # the default is under /usr
# The disk is the host's and images cannot be pulled again: never collect or evict.
imageGCHighThresholdPercent: 100
evictionHard: { nodefs.available: 0%, nodefs.inodesFree: 0%, imagefs.available: 0% }
tlsCertFile: /run/node/pki/serving.crt
tlsPrivateKeyFile: /run/node/pki/serving.key
authentication: { x509: { clientCAFile: /run/node/pki/ca.crt } }
