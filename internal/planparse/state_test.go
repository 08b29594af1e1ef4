package planparse

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/eksgate/eksgate/internal/tf/val"
)

func realState(t *testing.T, path string) *Plan {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return stateOf(t, string(text))
}

func stateOf(t *testing.T, text string) *Plan {
	t.Helper()
	file, err := Scan(strings.NewReader(text), Options{Keep: keepAll.Keep, States: true, Identify: true})
	if err != nil || len(file.States) != 1 {
		t.Fatalf("%d states, and %v", len(file.States), err)
	}
	return file.States[0]
}

func TestAPulledStateIsReadAsItIsShown(t *testing.T) {
	paths, _ := filepath.Glob("../../testdata/states/*/pull/*.json")
	if len(paths) == 0 {
		t.Fatal("there are no states")
	}
	type essence struct {
		Address   string
		Data      any
		DependsOn []string
		Identity  Identity
	}
	essences := func(state *Plan) (all []essence) {
		for _, r := range state.Resources {
			all = append(all, essence{r.Address, r.Before.Data, r.DependsOn, r.Identity})
		}
		return all
	}
	for _, path := range paths {
		pulled, shown := realState(t, path), realState(t, strings.Replace(path, "pull", "show", 1))
		if diff := cmp.Diff(essences(shown), essences(pulled)); diff != "" {
			t.Errorf("%s:\n%s", path, diff)
		}
		for _, secret := range shown.Secrets {
			if !slices.Contains(pulled.Secrets, secret) {
				t.Errorf("%s: %q is sensitive only where it is shown", path, secret)
			}
		}
	}
}

func TestAStateKnowsItsSecrets(t *testing.T) {
	for unit, secrets := range map[string][]string{
		"eks":  {"made-up-Output-T0ken", "arn:aws:iam::123456789012:role/quiet-auditor"},
		"apps": {"made-up-Database-Passw0rd", "arn:aws:iam::123456789012:role/shop-dns"},
	} {
		paths, _ := filepath.Glob("../../testdata/states/*/*/" + unit + ".json")
		for _, path := range paths {
			found := realState(t, path).Secrets
			if slices.ContainsFunc(secrets, func(secret string) bool { return !slices.Contains(found, secret) }) ||
				slices.Contains(found, "arn:aws:iam::123456789012:role/ops") {
				t.Errorf("%s has the secrets %q", path, found)
			}
		}
		if len(paths) != 6 {
			t.Errorf("got %q, want both formats of three engines", paths)
		}
	}
}

func pulled(t *testing.T, instance string) val.Value {
	t.Helper()
	return stateOf(t, `{"version":4,"lineage":"x","resources":[{"mode":"managed","type":"a","name":"b","instances":[`+
		instance+`]}]}`).Resources[0].Before
}

func TestAMarkThatCannotBeFollowedCoversAllBelowIt(t *testing.T) {
	const attribute = `{"type":"get_attr","value":"rule"}`
	for name, step := range map[string]string{
		"a member of a set": `{"type":"index","value":{"value":{"key":"s"},"type":["object",{"key":"string"}]}}`,
		"past the end":      `{"type":"index","value":{"value":9,"type":"number"}}`,
	} {
		value := pulled(t, `{"attributes":{"rule":[{"key":"s"}],"name":"n"},"sensitive_attributes":[[`+attribute+`,`+step+`]]}`)
		if !value.Get("rule", "0", "key").Secret() || value.Get("name").Secret() {
			t.Errorf("%s: the marks are %v", name, value.Sensitive)
		}
	}
}

func TestOnlyStoredTypesAreTakenOut(t *testing.T) {
	value := pulled(t, `{"attributes":{"tags":{"type":"web","value":"x"},"manifest":{"value":{"open":{"value":"y",`+
		`"type":"string"},"plain":{"value":"z","type":"string"}},"type":["object",{"open":"dynamic","plain":["map","string"]}]}}}`)
	got := []string{value.Get("tags", "value").Text(), value.Get("manifest", "open").Text(), value.Get("manifest", "plain", "value").Text()}
	if !slices.Equal(got, []string{"x", "y", "z"}) {
		t.Errorf("got %q of %v", got, value.Data)
	}
}
