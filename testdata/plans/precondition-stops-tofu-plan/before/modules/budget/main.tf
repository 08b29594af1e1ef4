variable "nodes" {
  type = number
}

resource "terraform_data" "limit" {
  input = var.nodes

  lifecycle {
    precondition {
      condition     = var.nodes <= 20
      error_message = "The budget allows 20 nodes."
    }
  }
}
