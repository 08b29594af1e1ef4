resource "terraform_data" "a" {
  input            = ["same"]
  triggers_replace = "before"
}

module "b" {
  source = "./b"
  input  = ["same"]
}

module "e" {
  source     = "./e"
  depends_on = [module.b]
  input      = ["same"]
}

resource "terraform_data" "f" {
  input            = ["same"]
  triggers_replace = "before"
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}

module "g" {
  source = "./g"
  count  = 2
  input  = ["same", terraform_data.a.id]
}
