title: Cilium
sources:
  - https://docs.aws.amazon.com/eks/latest/userguide/alternate-cni-plugins.html
charts:
  - name: cilium

provides:
  - job: vpc-cni
  - {job: kube-proxy, if: kubeProxyReplacement=true|strict}
