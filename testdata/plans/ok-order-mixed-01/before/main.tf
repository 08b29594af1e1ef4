module "a" {
  source = "./a"
  input  = ["same"]
}

module "c" {
  source = "./c"
  input  = ["same"]
}

module "d" {
  source = "./d"
  input  = ["same"]
}

resource "terraform_data" "e" {
  input            = ["same", module.c.id]
  triggers_replace = "same"
  lifecycle {
    create_before_destroy = true
  }
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}

resource "terraform_data" "f" {
  count            = 2
  depends_on       = [module.a]
  input            = ["same"]
  triggers_replace = "same"
}

resource "terraform_data" "g" {
  depends_on       = [terraform_data.f]
  input            = ["before", module.c.id]
  triggers_replace = "same"
}
