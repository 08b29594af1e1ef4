package planparse

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/op"
)

var keepAll = Options{Keep: func(string) bool { return true }}

func realPlan(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile("../../testdata/plans/" + name + "/plan.json")
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(text))
}

func find(plan *Plan, address string) *Resource {
	return plan.Resources[slices.IndexFunc(plan.Resources, func(r *Resource) bool { return r.Address == address })]
}

func TestScanFindsThePlansInAFile(t *testing.T) {
	plan := realPlan(t, "stale-entry-literal-arn")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plan + "\r\n")
	for name, c := range map[string]struct {
		text  string
		plans int
		err   error
	}{
		"clean":       {text: plan, plans: 1},
		"BOM":         {text: "\ufeff" + plan, plans: 1},
		"UTF-16":      {text: utf16, plans: 1},
		"on one line": {text: plan + plan + " " + plan, plans: 3},
		"wrapper": {
			text: "[command]terraform show\n" + plan + "\n::debug::stdout: " + plan + "\n", plans: 1,
		},
		"behind a prefix": {text: "08:04:34.979 STDOUT [eks] terraform: " + plan + "\n", plans: 1},
		"among JSON records": {
			text: `{"level":"info","msg":"x"}` + "\n" + plan + "\n{ not JSON\n" + `{"a":1}`, plans: 1,
		},
		"blank":     {text: " \r\n", err: ErrEmpty},
		"cut short": {text: plan + "\n" + plan[:2000], plans: 1, err: ErrTruncated},
		"zip":       {text: "PK\x03\x04", err: ErrBinary},
		"too deep":  {text: `{"planned_values":` + strings.Repeat("[", 20_000), err: ErrTooDeep},
	} {
		file, err := Scan(iotest.HalfReader(strings.NewReader(c.text)), keepAll)
		if len(file.Plans) != c.plans || !errors.Is(err, c.err) {
			t.Errorf("%s: %d plans and %v, want %d and %v", name, len(file.Plans), err, c.plans, c.err)
		}
	}
}

func TestScanKeepsOnlyWantedTypes(t *testing.T) {
	file, err := Scan(strings.NewReader(realPlan(t, "identity-provider-client-rotated")), Options{
		Keep: func(kind string) bool { return kind == "aws_eks_cluster" },
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range file.Plans[0].Resources {
		if (r.Before.Data != nil) != (r.Type == "aws_eks_cluster") {
			t.Errorf("%s holds %v", r.Address, r.Before.Data)
		}
	}
	if !slices.Contains(file.Plans[0].Secrets, "0oa-CANARY-old-7Hq2Lm9Xw4") {
		t.Errorf("the secret of an unwanted type is unknown: %v", file.Plans[0].Secrets)
	}
}

func TestChangesAreLaidOverThePriorState(t *testing.T) {
	scan := func(text string) *Plan {
		file, err := Scan(strings.NewReader(text), keepAll)
		if err != nil {
			t.Fatal(err)
		}
		return file.Plans[0]
	}
	if r := find(scan(realPlan(t, "stale-entry-targeted-replace")), "aws_eks_access_entry.ops"); r.Planned ||
		r.After.Get("cluster_name").Text() != "prod" {
		t.Errorf("an untargeted resource is %+v", r)
	}
	if r := find(scan(realPlan(t, "aws-auth-removed-block")),
		"kubernetes_config_map_v1.aws_auth"); r.Action != op.Forget ||
		r.After.Get("metadata", "name").Text() != "aws-auth" {
		t.Errorf("a forgotten resource is %+v", r)
	}
	replaced := realPlan(t, "stale-entry-literal-arn")
	for _, pair := range []string{`["create","forget"]`, `["forget","create"]`} {
		var actions []op.Action
		for _, r := range scan(strings.Replace(replaced, `["delete","create"]`, pair, 1)).Resources {
			if r.Address == "aws_iam_role.ops" {
				actions = append(actions, r.Action)
			}
		}
		if !slices.Equal(actions, []op.Action{op.Create, op.Forget}) {
			t.Errorf("%s gives %v", pair, actions)
		}
	}
	if got := scan(strings.Replace(replaced, `"timestamp"`,
		`"variables":{"account":{"value":123456789012}},"timestamp"`, 1)).Variables["account"].Data; got == nil ||
		got.(interface{ String() string }).String() != "123456789012" {
		t.Errorf("a number became %v", got)
	}
}

func FuzzScan(f *testing.F) {
	for _, seed := range []string{
		realPlan(f, "plan-fails-on-missing-parameter"), "{}", "{\n", `{"a`, "x {\"format_version\"", "::debug::{\n",
		"\xff\xfe{\x00",
		`{"format_version":"1.2","resource_changes":[{"address":"a.b","mode":"managed","type":"a","change":{"actions":["create"],"after":{}}}]}`,
		`{"format_version":"0.1","prior_state":{"values":{"root_module":{"child_modules":[{"resources":[{"address":"a.b","mode":"data","type":"a","index":0}],"address":"module.m"}]}}}}`,
		`{"format_version":"1.0","planned_values":{},"configuration":{"root_module":{"resources":[{"expressions":{"a":[{"b":{"references":["c"]}}],"d":{"e":{}}}}]}}}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		whole, err := Scan(bytes.NewReader(text), keepAll)
		pieces, pieceErr := Scan(iotest.OneByteReader(bytes.NewReader(text)), keepAll)
		if len(whole.Plans) != len(pieces.Plans) || (err == nil) != (pieceErr == nil) {
			t.Errorf("read whole: %d plans, %v. Byte by byte: %d, %v", len(whole.Plans), err,
				len(pieces.Plans), pieceErr)
		}
	})
}

func FuzzAddress(f *testing.F) {
	for _, seed := range []string{`module.a["x.y"].module.b[0].data.c.d["]\""]`, "a.b", "module", "a..[", `a["`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, address string) {
		parts := addr.Split(address)
		if again := addr.Split(addr.Join(parts...)); !slices.Equal(parts, again) {
			t.Errorf("%q splits into %q, and then into %q", address, parts, again)
		}
		calls, rest := addr.CutModule(address)
		if whole := addr.Join(append([]string{addr.ModuleAddress(calls)}, rest...)...); whole != addr.Join(parts...) {
			t.Errorf("%q comes back as %q", address, whole)
		}
	})
}
