package code

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

const files = `
-- secret.txt --
outside
-- root/inside.txt --
inside
-- root/main.tf --
resource "a_b" "plain" {
  name = "base"
  nested {
    deep = 1
  }
}
resource "a_b" "overridden" {
  name = "base"
}
module "own" {
  source = "./own"
  word   = "given"
}
module "downloaded" {
  source = "example/eks/aws"
  mode   = "API"
  entries = {
    ops = {
      arn = "x"
    }
  }
}
provider "helm" {
  alias = "east"
  dynamic "exec" {
    for_each = ["aws"]
    content {
      command = exec.value
    }
  }
}
locals {
  inside      = trimspace(file("${path.module}/inside.txt"))
  outside     = file("../secret.txt")
  linked      = file("link.txt")
  unsupported = try(cidrsubnet("10.0.0.0/8", 8, 1), "fallback")
  cycle       = local.cycle
  own         = module.own.word
  downloaded  = module.downloaded.name
  json        = local.from_json
}
-- root/x_override.tf --
resource "a_b" "overridden" {
  name = "override"
}
-- root/extra.tf.json --
{
  "resource": {"a_b": {"json": {
    "name": "${local.inside}"
  }}},
  "locals": {"from_json": "${upper(local.inside)}"}
}
-- root/engine.tf --
locals { engine = "terraform" }
-- root/engine.tofu --
locals { engine = "tofu" }
-- root/own/main.tf --
variable "word" {}
variable "options" {
  type    = object({ suffix = optional(string, "!") })
  default = {}
}
output "word" { value = "${var.word}${var.options.suffix}" }
resource "a_b" "inner" {}
-- root/.terraform/modules/modules.json --
{"Modules": [{"Key": "downloaded", "Dir": ".terraform/modules/downloaded"}]}
-- root/.terraform/modules/downloaded/main.tf --
variable "mode" {}
output "name" { value = lower(var.mode) }
`

func writeTree(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	if err := txtar.Write(txtar.Parse([]byte(files)), dir); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("../secret.txt", filepath.Join(dir, "root", "link.txt")); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, "root")
}

func TestLocate(t *testing.T) {
	dir := writeTree(t)
	for _, c := range []struct {
		address, attribute, file string
		line                     int
	}{
		{"a_b.plain[0]", "", "main.tf", 1},
		{"a_b.plain", "nested.deep", "main.tf", 4},
		{"a_b.plain", "unwritten", "main.tf", 1},
		{"a_b.overridden", "name", "x_override.tf", 2},
		{"a_b.json", "name", "extra.tf.json", 3},
		{`module.own["k"].a_b.inner`, "", "own/main.tf", 7},
		{"module.own", "word", "main.tf", 12},
		{"module.downloaded.a_b.any", "", "main.tf", 14},
		{"module.downloaded.a_b.any[0]", "access_config.mode", "main.tf", 16},
		{`module.downloaded.a_b.any["ops"]`, "arn", "main.tf", 19},
		{"provider.helm.east", "exec.command", "main.tf", 28},
		{"a_b.deleted", "", "", 0},
		{"module.deleted.a_b.any", "", "", 0},
	} {
		place, found := Reopen(Root{Dir: dir}).Locate(c.address, c.attribute)
		if found != (c.line > 0) || found && (place.File != filepath.Join(dir, c.file) || place.Line != c.line) {
			t.Errorf("%s %s is at %+v, want %s:%d", c.address, c.attribute, place, c.file, c.line)
		}
	}
}
