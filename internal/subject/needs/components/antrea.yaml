title: Antrea
sources:
  - https://docs.aws.amazon.com/eks/latest/userguide/alternate-cni-plugins.html
charts:
  - name: antrea

provides:
  - job: vpc-cni
  - {job: kube-proxy, if: antreaProxy.proxyAll=true}
