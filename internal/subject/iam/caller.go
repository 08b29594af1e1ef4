package iam

import (
	"slices"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/support/iamarn"
)

func readCallers(rd *reading.Reader) {
	seen := map[[2]string]bool{}
	add := func(caller Caller) {
		if key := [2]string{caller.Provider, iamarn.Identity(caller.ARN)}; caller.ARN != "" && !seen[key] {
			seen[key] = true
			fact.Add(rd.Found, caller)
		}
	}
	for key, provider := range rd.ProviderConfigs("aws") {
		add(Caller{rd.AssumedRole(provider), "assume_role", key})
	}
	// The session context has the role's path, which the session's own ARN lacks.
	for _, r := range rd.All("aws_iam_session_context") {
		if r.Existed() && iamarn.Parse(r.Before.Get("arn").Text()).Kind == iamarn.Session {
			add(Caller{rd.Before(r).Text("issuer_arn"), "caller", rd.ProviderKey(r)})
		}
	}
	for _, r := range rd.All("aws_caller_identity") {
		if r.Existed() {
			add(Caller{
				rd.Built(iamarn.Parse(r.Before.Get("arn").Text()).String(), r.Before), "caller", rd.ProviderKey(r),
			})
		}
	}
}

// CallerOf returns the identity of the AWS provider with the given key. It is empty unless the plan reveals it.
func CallerOf(rd *reading.Reader, provider string) Caller {
	callers := fact.All[Caller](rd.Found)
	if i := slices.IndexFunc(callers, func(caller Caller) bool { return caller.Provider == provider }); i >= 0 {
		return callers[i]
	}
	return Caller{}
}

// Caller is an identity that Terraform acts as.
type Caller struct {
	ARN string
	// Source is caller, assume_role, exec or live.
	Source string
	// Provider is the key of the AWS provider that acts as it.
	Provider string
}
