title: Velero
sources:
  - https://github.com/vmware-tanzu/helm-charts/blob/main/charts/velero/templates/_helpers.tpl
charts:
  - name: velero
    accounts: {serviceAccount.server: "{fullname}-server"}
namespace: velero
service_accounts: [velero-server, velero]

pods: {}
makes: [Service]
