title: CoreDNS
sources:
  - https://docs.aws.amazon.com/eks/latest/userguide/workloads-add-ons-available-eks.html
addon: coredns
charts:
  - name: coredns
namespace: kube-system

without: no name resolves in the cluster
provides: [{job: coredns}]
pods:
  addon_tolerates: [CriticalAddonsOnly, node-role.kubernetes.io/control-plane, node-role.kubernetes.io/master]
  labels: {k8s-app: kube-dns, eks.amazonaws.com/component: coredns}
makes: [Service]
