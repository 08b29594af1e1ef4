package inventory

import (
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/iam"
)

func isRoleARN(text string) bool { return iam.Parse(text).Kind == iam.Role }

func (rd *reader) assumedRole(provider *tfjson.ProviderConfig) string {
	path := []string{"assume_role", "role_arn"}
	if chain := provider.Expressions["assume_role"]; chain != nil && chain.ExpressionData != nil && len(chain.NestedBlocks) > 1 {
		return "" // the caller data sources show where a chain ends
	}
	return rd.soleText(rd.resolver.Setting(provider, path...), isRoleARN)
}

func (rd *reader) readCallers() {
	seen := map[[2]string]bool{}
	add := func(caller Caller) {
		if key := [2]string{caller.Provider, iam.Identity(caller.ARN)}; caller.ARN != "" && !seen[key] {
			rd.Callers, seen[key] = append(rd.Callers, caller), true
		}
	}
	for key, provider := range rd.providerConfigs("aws") {
		add(Caller{rd.assumedRole(provider), "assume_role", key})
	}
	// The session context has the role's path, which the session's own ARN lacks.
	for _, r := range rd.all("aws_iam_session_context") {
		if r.Existed() && iam.Parse(r.Before.Get("arn").Text()).Kind == iam.Session {
			add(Caller{rd.before(r).text("issuer_arn"), "caller", rd.providerKey(r)})
		}
	}
	for _, r := range rd.all("aws_caller_identity") {
		if r.Existed() {
			add(Caller{rd.derived(iam.Parse(r.Before.Get("arn").Text()).String(), r.Before), "caller", rd.providerKey(r)})
		}
	}
}

// sets reports whether the AWS provider with the given key has an argument, whatever its value.
func (rd *reader) sets(key string, path ...string) bool {
	provider := rd.plan.Config.ProviderConfigs[key]
	return provider != nil && rd.resolver.Setting(provider, path...).Written
}

// callerOf returns the identity of the AWS provider with the given key. It is empty unless the plan reveals it.
func (rd *reader) callerOf(provider string) Caller {
	if i := slices.IndexFunc(rd.Callers, func(caller Caller) bool { return caller.Provider == provider }); i >= 0 {
		return rd.Callers[i]
	}
	return Caller{}
}
