title: the Pod Identity agent
sources:
  - https://docs.aws.amazon.com/eks/latest/userguide/workloads-add-ons-available-eks.html
addon: eks-pod-identity-agent

provides: [{job: eks-pod-identity-agent}]
