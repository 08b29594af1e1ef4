resource "kubernetes_service_account_v1" "old" {
  metadata {
    name      = "api"
    namespace = "default"
  }
}
