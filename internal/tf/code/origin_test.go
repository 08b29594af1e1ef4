package code

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

const downloads = `
-- plain/main.tf --
locals {
  teams = {
    dev = {
      arn = "x"
    }
  }
}
module "eks" {
  source = "example/eks/aws"
  groups = {
    default = {
      size = 1
    }
  }
  profiles = {
    default = {}
  }
  entries = merge(local.teams, {})
}
-- plain/.terraform/modules/modules.json --
{"Modules": [{"Key": "eks", "Dir": ".terraform/modules/eks"}]}
-- plain/.terraform/modules/eks/main.tf --
resource "a_b" "group" {
  for_each = { for k, v in var.groups : k => v if v != null }
  scaling {
    min = try(each.value.size, 1)
  }
}
resource "a_b" "policy" {
  for_each = { for pair in flatten([]) : pair.key => pair }
}
-- root.hcl --
generate "provider" {
  path     = "provider.tf"
  contents = ""
}
-- unit/terragrunt.hcl --
include {
  path = find_in_parent_folders("root.hcl")
}
terraform {
  source = "git::https://example.com/modules.git//eks?ref=v1"
}
inputs = merge({}, {
  operator = dependency.iam.outputs.arn
})
-- unit/.terragrunt-cache/a/b/eks/terragrunt.hcl --
-- unit/.terragrunt-cache/a/b/eks/.terraform.lock.hcl --
-- unit/.terragrunt-cache/a/b/eks/provider.tf --
provider "helm" {}
-- unit/.terragrunt-cache/a/b/eks/main.tf --
resource "a_b" "entry" {
  arn = var.operator
}
`

func TestWhatIsDownloadedIsLocatedInTheUsersOwnCode(t *testing.T) {
	dir := t.TempDir()
	if err := txtar.Write(txtar.Parse([]byte(downloads)), dir); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][4]string{
		{"plain", `module.eks.a_b.group["default"]`, "scaling.min", "plain/main.tf:12"},
		{"plain", `module.eks.a_b.group["default"]`, "", "plain/main.tf:11"},
		{"plain", `module.eks.a_b.policy["dev_admin"]`, "", "plain/main.tf:3"},
		{"unit", "a_b.entry", "arn", "unit/terragrunt.hcl:8"},
		{"unit", "a_b.entry", "", "unit/terragrunt.hcl:5"},
		{"unit", "provider.helm", "", "root.hcl:1"},
		{"unit/.terragrunt-cache/a/b/eks", "a_b.entry", "arn", "unit/terragrunt.hcl:8"},
	} {
		place, _ := Reopen(Roots(Root{Dir: filepath.Join(dir, c[0])})[0]).Locate(c[1], c[2])
		if got := fmt.Sprintf("%s:%d", place.File, place.Line); got != filepath.Join(dir, c[3]) {
			t.Errorf("%s %s is at %s, want %s", c[1], c[2], got, c[3])
		}
	}
}
