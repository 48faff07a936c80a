apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
clusterDNS: [10.96.0.10]
clusterDomain: cluster.local
resolvConf: ""
volumePluginDir: /var/lib/kubelet/volume-plugins
# Only the tests' own namespaces reach it.
authentication: { anonymous: { enabled: true }, webhook: { enabled: false } }
authorization: { mode: AlwaysAllow }
# The sandbox's root has no rights over cgroups, nor over the machine's sysctls.
featureGates: { KubeletInUserNamespace: true }
cgroupsPerQOS: false
enforceNodeAllocatable: []
failSwapOn: false
# However full the machine is, no pod is evicted and no image removed.
evictionHard: { memory.available: "0%" }
imageGCHighThresholdPercent: 100
localStorageCapacityIsolation: false
