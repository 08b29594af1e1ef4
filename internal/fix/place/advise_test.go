package place

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/eksgate/eksgate/internal/fix"
	"github.com/eksgate/eksgate/internal/tf/code"
)

const manifest = `-- .terraform/modules/modules.json --
{"Modules": [{"Key": "m", "Dir": ".terraform/modules/m"}]}
-- .terraform/modules/m/main.tf --
variable "v" {
  default = {}
}
variable "on" {
  default = false
}
`

func TestAdvise(t *testing.T) {
	call := func(lines ...string) string {
		return block(`module "m"`, append([]string{`source = "example/m/aws"`}, lines...)...) + other
	}
	set := edit("set", "x", inModule, toNew)
	for name, c := range map[string]struct {
		call, module, edits, want string
		isMade                    bool
	}{
		"through a local": {
			call(`v = "old"`), "locals {\n l = var.v\n}\n" + resource("x = local.l"), set, `v = "new"`, true,
		},
		"a key that is not written yet": {
			call("v = { a = 1 }"), resource(`x = lookup(var.v, "x", "old")`), set, "# in v of module.m\nx = \"new\"", true,
		},
		"through a dynamic block": {
			call(), resource(`dynamic "n" {`, "for_each = [var.v]", "content {", "x = try(n.value.y, null)", "}", "}"),
			edit("set", "n.x", inModule, toNew), "# in v of module.m\ny = \"new\"", true,
		},
		"a flag": {call(), resource(`x = var.on ? "new" : "old"`), set, "on = true", true},
		"a text that only happens to switch it is no flag": {
			call(`v = ""`), resource(`x = var.v != "" ? "new" : "old"`), set, "works it out from v", false,
		},
		"an input that is not handed on as it is": {
			call(`v = "old"`), resource(`x = "${var.v}-x"`), set, `x of its a_b.c has to be "new"`, false,
		},
		"an input that changes more": {call(`v = "old"`), resource("x = var.v", "y = var.v"), set, `v = "new"`, false},
		"no input":                   {call(), resource(`x = "old"`), set, "no input of the module reaches it", false},
		"an argument of Terraform's own": {
			call(), resource(), edit("append", "depends_on", inModule, toOther), "no input of the module reaches it", false,
		},
		"a reference to something inside": {
			call(`v = "old"`), resource("x = var.v"), edit("set", "x", inModule, toOther), "has to change", false,
		},
		"a reference of the caller's": {
			call(`v = "old"`), resource("x = var.v"), edit("set", "x", inModule, toOther, `"scope": ""`), "v = a_b.d", true,
		},
		"a fallback takes the place of what is out of reach": {
			call(`v = "old"`), resource("x = var.v", `y = "old"`),
			list(edit("set", "y", inModule, toNew), edit("set", "x", inModule, toNew, `"fallback": true`)), `v = "new"`, true,
		},
		"the end of a text": {
			call(`v = ["a:old"]`), resource(`x = "p:${var.v[0]}"`),
			edit("replace", "x", inModule, `"old": "p:a:old"`, `"value": "p:a:new"`), `replace "a:old" with "a:new"`, true,
		},
		"a new block goes beside the call": {
			call(), resource(), `{"op": "add", "module": "module.m", "header": ["resource", "a_b", "e"], "body": [["x", 1]]}`,
			`resource "a_b" "e"`, true,
		},
		"a stand-in": {
			call(`v = "old"`), resource("x = var.v"), edit("set", "x", inModule, `"value": "a-(new)"`),
			"not known until the apply", false,
		},
		"a move between types": {
			call(), resource(), `{"op": "moved", "address": "a_b.gone", "to": "a_c.d"}`, "as their types differ", false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			must(t, txtar.Write(txtar.Parse([]byte("-- main.tf --\n"+c.call+manifest+c.module)), dir))
			s := &Source{Tree: code.Reopen(code.Root{Dir: dir}), Boundary: dir, Files: map[string]*fix.File{}}
			s.addresses, s.former = []string{"module.m.a_b.c"}, []string{"a_b.gone"}
			s.wiring = &wiring{calls: map[string]*wiring{"m": {isDownloaded: true}}}
			advised := s.Advise(parse(t, c.edits))
			printed, err := fix.Render(advised)
			must(t, err)
			if !strings.Contains(printed, c.want) || strings.Contains(printed, "module.m.") {
				t.Errorf("it prints:\n%s\nwant %q", printed, c.want)
			}
			splices, err := s.Place(advised, "module.m.a_b.c")
			if err == nil {
				_, err = fix.Apply(splices)
			}
			if (err == nil) != c.isMade {
				t.Errorf("placing it gives %v", err)
			}
		})
	}
}
