include "root" {
  path = find_in_parent_folders("root.hcl")
}

locals {
  modules = "${dirname(find_in_parent_folders("root.hcl"))}/modules"
}

terraform {
  source = "${local.modules}//cluster"
}

dependency "iam" {
  config_path = "../iam"
}

inputs = {
  operator = dependency.iam.outputs.arn
}
