title: the FSx CSI driver
sources:
  - https://docs.aws.amazon.com/eks/latest/userguide/workloads-add-ons-available-eks.html
addon: aws-fsx-csi-driver
namespace: kube-system

pods: {at: controller, tolerates: [CriticalAddonsOnly, NoExecute]}
