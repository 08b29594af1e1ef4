module "a" {
  source = "./a"
  input  = ["same"]
}

resource "terraform_data" "b" {
  count            = 2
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

module "c" {
  source = "./c"
  input  = ["same"]
}

resource "terraform_data" "d" {
  depends_on       = [module.c]
  input            = ["same", terraform_data.b[0].id]
  triggers_replace = "before"
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}

module "e" {
  source = "./e"
  input  = ["same"]
}

resource "terraform_data" "f" {
  depends_on       = [module.c]
  input            = ["same", module.a.id]
  triggers_replace = "same"
}
