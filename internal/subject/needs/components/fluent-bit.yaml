title: Fluent Bit
sources:
  - https://github.com/aws/eks-charts/blob/master/stable/aws-for-fluent-bit/templates/_helpers.tpl
charts:
  - name: aws-for-fluent-bit
    accounts: {serviceAccount: "{fullname}"}
namespace: kube-system
service_accounts: [aws-for-fluent-bit]
