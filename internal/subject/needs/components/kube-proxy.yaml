title: kube-proxy
sources:
  - https://docs.aws.amazon.com/eks/latest/userguide/workloads-add-ons-available-eks.html
addon: kube-proxy

without: Services stop following their pods
provides: [{job: kube-proxy}]
