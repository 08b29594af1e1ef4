resource "terraform_data" "pair" {
  count = 2
  provisioner "local-exec" {
    command = "sleep ${count.index * 2}"
  }
}

resource "terraform_data" "on_first" {
  input = [terraform_data.pair[0].id]
}

resource "terraform_data" "on_all" {
  input = [terraform_data.pair[*].id]
}

resource "terraform_data" "mixed" {
  count = 2
  provisioner "local-exec" {
    command = "sleep 2"
  }
}

resource "terraform_data" "on_unchanged" {
  input = [terraform_data.mixed[0].id]
}

resource "terraform_data" "behind" {
  input = [terraform_data.on_first.id]
}

resource "terraform_data" "told" {
  depends_on = [terraform_data.pair[0]]
}

module "twin" {
  source = "./twin"
  count  = 2
  delay  = count.index * 2
}

resource "terraform_data" "on_twin" {
  input = [module.twin[0].id]
}
