title: kube-state-metrics
sources:
  - https://docs.aws.amazon.com/eks/latest/userguide/workloads-add-ons-available-eks.html
addon: kube-state-metrics
charts:
  - name: kube-state-metrics
namespace: kube-state-metrics

pods: {addon_tolerates: [CriticalAddonsOnly]}
makes: [Service]
