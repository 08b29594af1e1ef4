package eval

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/eksgate/eksgate/internal/tf/code"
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
    for_each = ["aws", "second"]
    content {
      command = exec.value
    }
  }
}
locals {
  inside      = trimspace(file("${path.module}/inside.txt"))
  outside     = file("../secret.txt")
  linked      = file("link.txt")
  unsupported = try(provider::aws::arn_parse("x"), "fallback")
  cycle       = local.cycle
  own         = module.own.word
  downloaded  = module.downloaded.name
  json        = local.from_json
  half        = [timestamp(), "known"][1]

  late      = a_b.plain.arn
  template  = "role: ${local.late}, name: ${a_b.plain.name}"
  encoded   = jsonencode({ "${local.late}:sub" = "pods", role = local.late, name = "base" })
  rendered  = templatefile("values.tftpl", { role = local.late })
  compared  = local.template == "x" ? "same" : "other"
  measured  = tostring(length(local.template))
  looked_up = try({ a = "found" }["${local.late}-a"], "fallback")
  secret    = { user = "admin", password = upper(a_b.plain.password) }
}
-- root/values.tftpl --
annotations:
  role: ${role}
  team: dns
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

// onePlanned has one resource, with an unknown and a sensitive attribute.
type onePlanned struct{ Planned }

func (onePlanned) Instances(string, string, []string) map[string]val.Value {
	return map[string]val.Value{"": val.Object(map[string]val.Value{
		"name": {Data: "base"}, "arn": {Unknown: true}, "password": {Data: "hunter2", Sensitive: true},
	})}
}

func local(name string) code.Spot {
	return code.Spot{Block: "local." + name, Path: []string{"value"}}
}

func TestDocumentsKeepTheirKnownParts(t *testing.T) {
	e := New(code.Reopen(code.Root{Dir: writeTree(t)}), onePlanned{})
	if got := e.Evaluate(local("template")); got.Known() || got.Outline() != "role: "+val.Hole+", name: base" {
		t.Errorf("the template is %+v", got)
	}
	encoded := e.Evaluate(local("encoded")).Document()
	if encoded.Get("name").Text() != "base" || encoded.Get("role").Known() ||
		encoded.Get(val.Hole+":sub").Text() != "pods" {
		t.Errorf("the JSON is %+v", encoded)
	}
	if got := e.Evaluate(local("rendered")).Document().Get("annotations"); got.Get("team").Text() != "dns" ||
		got.Get("role").Known() {
		t.Errorf("the YAML is %+v", got)
	}
}

func TestSensitivityPassesOn(t *testing.T) {
	got := New(code.Reopen(code.Root{Dir: writeTree(t)}), onePlanned{}).Evaluate(local("secret"))
	if got.Get("user").Secret() || !got.Get("password").Secret() || got.Get("password").Text() != "HUNTER2" {
		t.Errorf("%+v", got)
	}
}

func TestEvaluate(t *testing.T) {
	dir := writeTree(t)
	for _, c := range []struct {
		spot code.Spot
		tofu bool
		want string // empty for unknown
	}{
		{spot: local("inside"), want: "inside"},
		{spot: local("outside")},
		{spot: local("linked")},
		{spot: local("unsupported")},
		{spot: local("cycle")},
		{spot: local("half"), want: "known"},
		{spot: local("compared")},
		{spot: local("measured")},
		{spot: local("looked_up")},
		{spot: code.Spot{Block: "provider.helm.east", Path: []string{"exec", "1", "command"}}, want: "second"},
		{spot: local("own"), want: "given!"},
		{spot: local("downloaded"), want: "api"},
		{spot: local("json"), want: "INSIDE"},
		{spot: local("engine"), want: "terraform"},
		{spot: local("engine"), tofu: true, want: "tofu"},
		{spot: code.Spot{Block: "a_b.overridden", Path: []string{"name"}}, want: "override"},
		{spot: code.Spot{Block: "provider.helm.east", Path: []string{"exec", "command"}}, want: "aws"},
	} {
		got := New(code.Reopen(code.Root{Dir: dir, Tofu: c.tofu}), onePlanned{}).Evaluate(c.spot)
		if got.Text() != c.want || got.Known() != (c.want != "") {
			t.Errorf("%s is %+v, want %q", c.spot.Block, got, c.want)
		}
	}
}
