package iam_test

import (
	"testing"

	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/subject/subjecttest"
)

const inAccount = "arn:aws:iam::123456789012:"

func TestANameThatIsReadLateIsDerivedFromTheSource(t *testing.T) {
	const role = inAccount + "role/ops-staging-123456789012"
	for source, want := range map[bool]bool{true: true, false: false} {
		directory := iam.NewDirectory(subjecttest.Case{Name: "stale-entry-in-named-workspace", Source: source}.Run(t))
		subjecttest.Equal(t, "the role is recreated", directory.Principals[role].Renewed(), want)
	}
}

func TestAnAttachmentReplacedCreateFirstEndsDetached(t *testing.T) {
	directory := iam.NewDirectory(subjecttest.Case{Name: "node-policies-reattached-by-depends-on"}.Run(t))
	lost := 0
	for arn := range directory.Principals {
		for _, policy := range directory.Policies(arn) {
			if policy.Before && !policy.After {
				subjecttest.Equal(t, policy.Name+" is replaced create-first", policy.CreateFirst, true)
				lost++
			}
		}
	}
	subjecttest.Equal(t, "policies lost", lost, 3)
}

func TestAPolicyThatIsUnknownInThePlanKeepsItsStatements(t *testing.T) {
	var passed []string
	probe := reading.Subject{Read: func(rd *reading.Reader) {
		for _, r := range rd.Managed("aws_iam_policy", "aws_iam_role_policy") {
			subjecttest.Equal(t, "known in the plan", r.After.Get("policy").Known(), false)
			for _, statement := range iam.Statements(rd.After(r).Value("policy")) {
				passed = append(passed, rd.Texts(statement.Get("Resource"))...)
			}
		}
	}}
	in := subjecttest.Case{Name: "karpenter-role-recreated-entry-stays", Source: true}.Inputs(t)[0]
	if _, err := reading.Read([]reading.Subject{iam.Reading, probe}, in); err != nil {
		t.Fatal(err)
	}
	subjecttest.Find(t, passed, func(resource string) bool {
		return resource == inAccount+"role/KarpenterNodeRole-render"
	})
}
