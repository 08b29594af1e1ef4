resource "terraform_data" "ground" {
  triggers_replace = "config"
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}

module "twin" {
  source = "./twin"
  count  = 2
  ground = terraform_data.ground.id
}

module "after" {
  source     = "./after"
  depends_on = [module.twin]
}

resource "terraform_data" "on_output" {
  input            = [module.after.quick]
  triggers_replace = "config"
}

resource "terraform_data" "on_whole" {
  input            = [module.after]
  triggers_replace = "config"
}
