package coverage

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// The types that a cluster out of sight may rest on, by how they begin.
var (
	regionalTypes = []string{
		"aws_vpc", "aws_subnet", "aws_route_table", "aws_main_route_table", "aws_security_group", "aws_network_acl",
		"aws_default_", "aws_nat_gateway", "aws_internet_gateway", "aws_egress_only_", "aws_eip", "aws_vpn_",
		"aws_ec2_transit_gateway", "aws_ec2_managed_prefix_list", "aws_networkfirewall_", "aws_route53_resolver_",
		"aws_ram_", "aws_kms_",
	}
	globalTypes = []string{
		"aws_iam_role", "aws_iam_policy", "aws_iam_instance_profile", "aws_iam_openid_", "aws_iam_service_linked_role",
		"aws_organizations_policy",
	}
	// displacingTypes take something from an object that is there already, by being made.
	displacingTypes = regexp.MustCompile(`_exclusive$|^aws_(kms_key_policy|network_acl_(rule|association)|` +
		`main_route_table_association|vpc_dhcp_options_association|organizations_policy_attachment|default_.*)$`)
)

// narrowedPlace returns where a change takes something from a network, from IAM or from KMS, or nil if it does not.
func narrowedPlace(s reading.Side) *reading.Place {
	begins := func(prefix string) bool { return strings.HasPrefix(s.Type, prefix) }
	isGlobal := s.Type == "aws_iam_user" || slices.ContainsFunc(globalTypes, begins)
	isRegional := s.Type == "aws_route" || slices.ContainsFunc(regionalTypes, begins)
	if !isGlobal && !isRegional || !narrows(s) {
		return nil
	}
	at := s.Place()
	if isGlobal {
		at.Region = ""
	}
	return &at
}

func narrows(s reading.Side) bool {
	switch s.Action {
	case op.Create:
		return displacingTypes.MatchString(s.Type) && !joinsNewObject(s)
	case op.Update:
		return losesDiscoveryTag(s) || slices.ContainsFunc(altered(s, nil), func(path string) bool {
			attribute, _, _ := strings.Cut(path, ".")
			return !onlyAdds(s.Before.Get(attribute), s.Peek(attribute))
		})
	}
	return s.Action.Removes()
}

func joinsNewObject(s reading.Side) bool {
	return slices.ContainsFunc(s.After.Keys(), func(attribute string) bool {
		return !s.After.Get(attribute).Known() && comesFromChange(s, attribute)
	})
}

// negation fits what turns the meaning of a list round, so that a longer one allows less.
var negation = regexp.MustCompile(`(?i:\bdeny\b)|Not[A-Z]`)

// onlyAdds reports whether a list of rules, or a policy document, keeps all that it had.
func onlyAdds(before, after val.Value) bool {
	if strings.HasPrefix(before.Text(), "{") {
		before, after = before.Document(), after.Document()
	}
	return after.Known() && !negation.MatchString(fmt.Sprint(after.Data)) && includes(after.Data, before.Data)
}

func includes(wider, narrower any) bool {
	if members, isObject := wider.(map[string]any); isObject {
		old, _ := narrower.(map[string]any)
		for name, member := range members {
			if name != "Sid" && name != "description" && !includes(member, old[name]) {
				return false
			}
		}
		return len(old) > 0 && len(members) >= len(old)
	}
	items, isList := wider.([]any)
	if !isList {
		return fmt.Sprint(wider) == fmt.Sprint(narrower)
	}
	oldItems, wasList := narrower.([]any)
	if !wasList && narrower != nil {
		oldItems = []any{narrower}
	}
	return !slices.ContainsFunc(oldItems, func(old any) bool {
		return !slices.ContainsFunc(items, func(item any) bool { return includes(item, old) })
	})
}
