title: Calico
sources:
  - https://docs.aws.amazon.com/eks/latest/userguide/alternate-cni-plugins.html
charts:
  - name: tigera-operator
  - name: calico

daemon_sets: [calico-node]
provides:
  - job: vpc-cni
  - {job: kube-proxy, if: installation.calicoNetwork.linuxDataplane=BPF}
