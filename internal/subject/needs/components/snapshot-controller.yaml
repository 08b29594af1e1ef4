title: the snapshot controller
sources:
  - https://docs.aws.amazon.com/eks/latest/userguide/workloads-add-ons-available-eks.html
addon: snapshot-controller
namespace: kube-system

pods: {tolerates: [CriticalAddonsOnly]}
