title: the CloudWatch operator
sources:
  - https://docs.aws.amazon.com/eks/latest/userguide/workloads-add-ons-available-eks.html
addon: amazon-cloudwatch-observability
namespace: amazon-cloudwatch

pods: {tolerates: ["*"]}
makes: [Service]
