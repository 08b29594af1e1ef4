package iam_test

import (
	"testing"

	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/domain/domaintest"
	"github.com/eksgate/eksgate/internal/domain/iam"
)

const inAccount = "arn:aws:iam::123456789012:"

func TestANameThatIsReadLateIsDerivedFromTheSource(t *testing.T) {
	const role = inAccount + "role/ops-staging-123456789012"
	for source, want := range map[bool]bool{true: true, false: false} {
		directory := iam.NewDirectory(domaintest.Case{Name: "stale-entry-in-named-workspace", Source: source}.Run(t))
		domaintest.Equal(t, "the role is recreated", directory.Principals[role].Renewed(), want)
	}
}

func TestAnAttachmentReplacedCreateFirstEndsDetached(t *testing.T) {
	directory := iam.NewDirectory(domaintest.Case{Name: "node-policies-reattached-by-depends-on"}.Run(t))
	lost := 0
	for arn := range directory.Principals {
		for _, policy := range directory.Policies(arn) {
			if policy.Before && !policy.After {
				domaintest.Equal(t, policy.Name+" is replaced create-first", policy.CreateFirst, true)
				lost++
			}
		}
	}
	domaintest.Equal(t, "policies lost", lost, 3)
}

func TestAPolicyThatIsUnknownInThePlanKeepsItsStatements(t *testing.T) {
	var passed []string
	probe := domain.Domain{Read: func(rd *domain.Reader) {
		for _, r := range rd.Managed("aws_iam_policy", "aws_iam_role_policy") {
			domaintest.Equal(t, "known in the plan", r.After.Get("policy").Known(), false)
			for _, statement := range iam.Statements(rd.After(r).Value("policy")) {
				passed = append(passed, rd.Texts(statement.Get("Resource"))...)
			}
		}
	}}
	in := domaintest.Case{Name: "karpenter-role-recreated-entry-stays", Source: true}.Inputs(t)[0]
	if _, err := domain.Read([]domain.Domain{iam.Domain, probe}, in); err != nil {
		t.Fatal(err)
	}
	domaintest.Find(t, passed, func(resource string) bool { return resource == inAccount+"role/KarpenterNodeRole-render" })
}
