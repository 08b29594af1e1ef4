package workload_test

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/model"
	"github.com/eksgate/eksgate/internal/subject/subjecttest"
	"github.com/eksgate/eksgate/internal/tf/val"
)

const (
	autoscaler = "arn:aws:iam::123456789012:role/shop-cluster-autoscaler"
	roleName   = `serviceAccount.annotations.eks\.amazonaws\.com/role-arn`
	named      = "serviceAccount: {name: cluster-autoscaler}"
)

type arguments = map[string]any

func annotated(role string) string {
	return `serviceAccount: {name: cluster-autoscaler, annotations: {eks.amazonaws.com/role-arn: "` + role + `"}}`
}

func setting(name, settingType, value string) []any {
	return []any{arguments{"name": name, "type": settingType, "value": value}}
}

// upgraded reads a release that had its role in set, and that keeps only its account's name, with other arguments.
func upgraded(t *testing.T, before, after arguments) *fact.Inventory {
	t.Helper()
	with := func(stage val.Value, changes arguments) any {
		data := maps.Clone(stage.Data.(arguments))
		maps.Copy(data, changes)
		return data
	}
	in := subjecttest.Case{Name: "annotation-dropped-from-helm-values"}.Inputs(t)[0]
	for _, r := range in.Resources {
		if r.Type == "helm_release" {
			r.Before.Data, r.After.Data = with(r.Before, before), with(r.After, after)
		}
	}
	found, err := model.Read(in)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// rolesIn lists each service account with the role that it gets before and after.
func rolesIn(found *fact.Inventory) string {
	var rows []string
	for _, row := range model.Build([]*fact.Inventory{found}, model.Options{}).Workloads {
		if row.ServiceAccount == "cluster-autoscaler" {
			rows = append(rows, strings.ReplaceAll(row.Namespace+" "+row.Before+" "+row.After, autoscaler, "role"))
		}
	}
	return strings.Join(rows, ", ")
}

func TestValuesAreReadAsHelmReadsThem(t *testing.T) {
	const kept, lost, open = "kube-system role role", "kube-system role none", "kube-system role unknown"
	first, second := json.Number("1"), json.Number("2")
	withRole, template := []any{annotated(autoscaler)}, annotated("{{ .Values.arn }}")
	escaped := strings.Replace(autoscaler, "/", `\/`, 1)
	for what, c := range map[string]struct {
		before, after arguments
		want          string
	}{
		"dropped":           {nil, nil, lost},
		"moved to values":   {nil, arguments{"values": withRole}, kept},
		"an empty document": {nil, arguments{"values": append(withRole, "# nothing")}, kept},
		"a later null": {
			nil, arguments{"values": append(withRole, "serviceAccount: {annotations: null}")}, lost,
		},
		"null in set":          {nil, arguments{"values": withRole, "set": setting(roleName, "", "Null")}, lost},
		"an empty set":         {nil, arguments{"values": withRole, "set": setting(roleName, "", "")}, lost},
		"an escaped value":     {nil, arguments{"set": setting(roleName, "", escaped)}, kept},
		"two settings in one":  {nil, arguments{"set": setting("zones", "", "{a,b},"+roleName+"="+autoscaler)}, kept},
		"a literal name":       {nil, arguments{"set": setting(roleName, "literal", autoscaler)}, lost},
		"reused":               {nil, arguments{"reuse_values": true}, kept},
		"reused and reset":     {nil, arguments{"reuse_values": true, "reset_values": true}, lost},
		"no values at all":     {nil, arguments{"values": nil}, kept},
		"only a list":          {nil, arguments{"values": nil, "set_list": []any{arguments{"name": "zones"}}}, lost},
		"no longer reused":     {arguments{"reuse_values": true, "set": nil, "values": []any{named}}, nil, lost},
		"write-only":           {arguments{"set_wo_revision": first}, arguments{"set_wo_revision": second}, open},
		"write-only, not sent": {arguments{"set_wo_revision": first}, arguments{"set_wo_revision": first}, lost},
		"a template":           {nil, arguments{"values": []any{template, "arn: " + autoscaler}}, kept},
		"a template of the release": {
			nil, arguments{"values": []any{annotated("arn:aws:iam::123456789012:role/shop-{{ .Release.Name }}")}}, kept,
		},
		"a template of a default": {nil, arguments{"values": []any{template}}, open},
		"a template with logic":   {nil, arguments{"values": []any{annotated("{{ include `arn` . }}")}}, open},
		"an empty override":       {nil, arguments{"values": append(withRole, `namespaceOverride: ""`)}, kept},
		"another namespace": {
			nil, arguments{"values": append(withRole, "namespaceOverride: ops")}, lost + ", ops none none",
		},
	} {
		subjecttest.Equal(t, what, rolesIn(upgraded(t, c.before, c.after)), c.want)
	}
}

func TestAnOverrideFurtherOutIsAGuess(t *testing.T) {
	for values, want := range map[string]bool{
		"{namespaceOverride: ops, " + annotated(autoscaler) + "}":          false,
		"{inner: {namespaceOverride: ops, " + annotated(autoscaler) + "}}": false,
		"{namespaceOverride: ops, inner: {" + annotated(autoscaler) + "}}": true,
	} {
		found := upgraded(t, nil, arguments{"values": []any{values}})
		subjecttest.Equal(t, values, strings.Contains(rolesIn(found), "ops"), true)
		subjecttest.Equal(t, values, found.Cautious != nil && !strings.Contains(rolesIn(found.Cautious), "ops"), want)
	}
}
