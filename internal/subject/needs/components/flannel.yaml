title: Flannel
sources:
  - https://docs.aws.amazon.com/eks/latest/userguide/alternate-cni-plugins.html
charts:
  - name: flannel

provides: [{job: vpc-cni}]
