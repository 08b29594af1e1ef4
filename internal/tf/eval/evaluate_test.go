package eval

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/eksgate/eksgate/internal/tf/config"
	"github.com/eksgate/eksgate/internal/tf/val"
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

type nothingPlanned struct{}

func (nothingPlanned) Variable(string) (val.Value, bool) { return val.Value{}, false }

func (nothingPlanned) Instances(string, string, string) map[string]val.Value { return nil }

func TestEvaluate(t *testing.T) {
	dir := writeTree(t)
	local := func(name string) config.Spot { return config.Spot{Block: "local." + name, Path: []string{"value"}} }
	for _, c := range []struct {
		spot config.Spot
		tofu bool
		want string // empty for unknown
	}{
		{spot: local("inside"), want: "inside"},
		{spot: local("outside")},
		{spot: local("linked")},
		{spot: local("unsupported")},
		{spot: local("cycle")},
		{spot: local("own"), want: "given!"},
		{spot: local("downloaded"), want: "api"},
		{spot: local("json"), want: "INSIDE"},
		{spot: local("engine"), want: "terraform"},
		{spot: local("engine"), tofu: true, want: "tofu"},
		{spot: config.Spot{Block: "a_b.overridden", Path: []string{"name"}}, want: "override"},
		{spot: config.Spot{Block: "provider.helm.east", Path: []string{"exec", "command"}}, want: "aws"},
	} {
		got := New(config.Reopen(config.Root{Dir: dir, Tofu: c.tofu}), nothingPlanned{}).Evaluate(c.spot)
		if got.Text() != c.want || got.Known() != (c.want != "") {
			t.Errorf("%s is %+v, want %q", c.spot.Block, got, c.want)
		}
	}
}
