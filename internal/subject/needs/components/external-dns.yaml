title: external-dns
sources:
  - https://github.com/kubernetes-sigs/external-dns/blob/master/charts/external-dns/templates/_helpers.tpl
  - https://github.com/kubernetes-sigs/external-dns/blob/master/docs/tutorials/aws.md
addon: external-dns
charts:
  - name: external-dns
    accounts: {serviceAccount: "{fullname}"}
namespace: external-dns
service_accounts: [external-dns, external-dns-sa]

iam:
  delegates: true
  needs:
    # It may serve another provider of DNS.
    - to: keep the records in Route 53
      vital: true
      optional: true
      actions: [route53:ChangeResourceRecordSets, route53:ListResourceRecordSets]
      unscoped: [route53:ListHostedZones]

pods: {addon_tolerates: [CriticalAddonsOnly]}
makes: [Service]
