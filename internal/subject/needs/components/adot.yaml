title: the OpenTelemetry operator
sources:
  - https://docs.aws.amazon.com/eks/latest/userguide/workloads-add-ons-available-eks.html
addon: adot

pods: {at: manager, tolerates: [CriticalAddonsOnly]}
makes: [Service]
