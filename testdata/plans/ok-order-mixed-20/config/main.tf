resource "terraform_data" "a" {
  input            = ["same"]
  triggers_replace = "config"
}

module "b" {
  source = "./b"
  input  = ["same"]
}

resource "terraform_data" "c" {
  count            = 2
  input            = ["same"]
  triggers_replace = "same"
}

module "d" {
  source     = "./d"
  count      = 2
  depends_on = [terraform_data.c]
  input      = ["same"]
}

module "e" {
  source     = "./e"
  depends_on = [module.b, terraform_data.c]
  input      = ["same"]
}

resource "terraform_data" "f" {
  input            = ["same", terraform_data.c[*].id]
  triggers_replace = "config"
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
