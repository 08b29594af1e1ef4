package reading_test

import (
	"testing"

	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/subjecttest"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

func TestADamagedPlanIsRefused(t *testing.T) {
	const role, damaged = "aws_iam_role.ops", "the plan is damaged: aws_iam_role.ops: "
	subjects := []reading.Subject{{Types: map[string]reading.Shape{
		"aws_iam_role": "name!:string tags:object force_detach_policies:bool managed_policy_arns:list",
	}}}
	noNameBefore, noNameAfter := withBefore(role, "name", val.Value{}), withAfter(role, "name", val.Value{})
	name := func(data any) []edit { return []edit{withAfter(role, "name", val.Value{Data: data})} }
	const badName = damaged + "name is not a string"
	for what, test := range map[string]struct {
		edits []edit
		want  string
	}{
		"sound":                    {},
		"required and unknown":     {edits: []edit{withAfter(role, "name", unknown)}},
		"optional and missing":     {edits: []edit{withAfter(role, "tags", val.Value{})}},
		"missing before":           {[]edit{noNameBefore}, badName},
		"missing after":            {[]edit{noNameAfter}, badName},
		"missing before it exists": {edits: []edit{noNameBefore, withAction(role, op.Create)}},
		"missing once it is gone":  {edits: []edit{noNameAfter, withAction(role, op.Delete)}},
		"under an unknown action":  {edits: []edit{noNameAfter, withAction(role, op.Unrecognized)}},
		"in a lookup":              {edits: []edit{noNameAfter, asLookup(role, "aws_iam_role")}},
		"a bool":                   {name(true), badName},
		"a number":                 {name(1.0), badName},
		"a list":                   {name([]any{}), badName},
		"an object":                {name(map[string]any{}), badName},
		"a string":                 {[]edit{withAfter(role, "managed_policy_arns", val.String("x"))}, damaged + "managed_policy_arns is not a list"},
	} {
		var got string
		if _, err := reading.Read(subjects, planOf("ok-entry-recreated-with-role", test.edits...).input(t)); err != nil {
			got = err.Error()
		}
		subjecttest.Equal(t, what, got, test.want)
	}
}

func TestWhichTypesAreRead(t *testing.T) {
	subjects := []reading.Subject{{Types: map[string]reading.Shape{"aws_iam_role": ""}}, {TypePrefix: "kubernetes_"}}
	for resourceType, want := range map[string]bool{
		"aws_iam_role": true, "kubernetes_role": true, "terraform_data": true, "aws_s3_bucket": false,
	} {
		subjecttest.Equal(t, resourceType, reading.Reads(subjects, resourceType), want)
	}
}
