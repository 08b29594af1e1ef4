title: the External Secrets operator
sources:
  - https://github.com/external-secrets/external-secrets/blob/main/deploy/charts/external-secrets/templates/_helpers.tpl
charts:
  - name: external-secrets
    accounts: {serviceAccount: "{fullname}"}
namespace: external-secrets
service_accounts: [external-secrets]

pods: {}
makes: [Service]
webhook:
  intercepts:
    - kinds: [ExternalSecret, SecretStore, ClusterSecretStore]
      off: webhook.create=false
