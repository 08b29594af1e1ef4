package uses

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// mentionedBy returns the objects whose IDs or ARNs a resource holds anywhere, such as in a chart's values.
func mentionedBy(s reading.Side) []Object {
	whole := s.Raw()
	objects := appendMentions(nil, whole.Data)
	for _, attribute := range whole.Keys() {
		if !whole.Get(attribute).Known() {
			objects = append(objects, sourcesOf(s, byShape, attribute)...)
		} else if kind := nameAttributes[attribute]; kind != "" {
			objects = append(objects, namedAt(s, kind, []string{attribute})...)
		}
	}
	return objects
}

func appendMentions(objects []Object, data any) []Object {
	switch data := data.(type) {
	case val.Sketch:
		return appendMentions(objects, string(data))
	case string:
		for word := range strings.FieldsFuncSeq(data, endsName) {
			if found, ok := recognize(word); ok {
				objects = append(objects, found)
			}
		}
	case []any:
		for _, item := range data {
			objects = appendMentions(objects, item)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(data)) {
			objects = appendMentions(objects, data[name])
		}
	}
	return objects
}

func endsName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_:/.+@*", r)
}

// trustedIssuers lists the OIDC issuers that a role's trust policy names, or the new ones that it may.
func trustedIssuers(role reading.Side) []Object {
	policy := role.Peek("assume_role_policy")
	issuers := slices.DeleteFunc(appendMentions(nil, policy.Data), func(o Object) bool { return o.Kind != Issuer })
	if !role.Raw("assume_role_policy").Known() {
		issuers = append(issuers, sourcesOf(role, Issuer, "assume_role_policy")...)
	}
	return issuers
}

// showsEKS goes by whom a role trusts, which of AWS's policies is attached, and the tags by which controllers search.
func showsEKS(s reading.Side) bool {
	switch s.Type {
	case "aws_iam_role":
		return eksPrincipal.MatchString(s.Peek("assume_role_policy").Outline())
	case "aws_iam_role_policy_attachment":
		return strings.Contains(s.Peek("policy_arn").Text(), ":policy/AmazonEKS")
	case "aws_subnet", "aws_security_group":
		return slices.ContainsFunc(s.Raw("tags").Keys(), IsDiscoveryTag)
	}
	return false
}

var eksPrincipal = regexp.MustCompile(`eks(-fargate-pods)?\.amazonaws\.com|oidc[.-]eks\.`)

// IsDiscoveryTag reports whether controllers find their subnets, security groups or Auto Scaling groups by a tag's key.
func IsDiscoveryTag(key string) bool {
	domain, _, _ := strings.Cut(key, "/")
	return domain == "kubernetes.io" || domain == "karpenter.sh" || domain == "k8s.io"
}
