package inventory

import (
	"fmt"

	"github.com/eksgate/eksgate/internal/iam"
	"github.com/eksgate/eksgate/internal/planparse"
)

// nameGenerated gives a stand-in to each name that only the apply will settle, such as "nodes-(new)".
func (rd *reader) nameGenerated() {
	rd.generated = map[*planparse.Resource]string{}
	taken := map[string]int{}
	for _, r := range rd.managed("aws_iam_role", "aws_iam_user", "aws_iam_instance_profile", "aws_eks_cluster") {
		if !r.Remains() || r.After.Get("name").Text() != "" {
			continue
		}
		prefix := r.After.Get("name_prefix").Text()
		if r.After.Get("name_prefix").Secret() {
			prefix = ""
		}
		rd.generated[r] = prefix + "(new)"
		if taken[r.Type+prefix]++; taken[r.Type+prefix] > 1 {
			rd.generated[r] = fmt.Sprintf("%s(new-%d)", prefix, taken[r.Type+prefix])
		}
	}
}

// name returns the name that a role, user, instance profile or cluster has on this side.
func (s side) name() string {
	if name := s.text("name"); name != "" || !s.isAfter {
		return name
	}
	// A fixed name that is merely read late, as behind a depends_on, most often comes out as it was.
	if s.Action == planparse.Replace && s.Before.Get("name_prefix").Text() == "" && s.After.Get("name_prefix").Text() == "" && s.readsOnlyData("name") {
		return s.rd.before(s.Resource).name()
	}
	return s.rd.generated[s.Resource]
}

// readsOnlyData reports whether postponed data sources are all that makes an argument unknown.
func (s side) readsOnlyData(path ...string) bool {
	postponed := false
	for _, origin := range s.rd.resolver.Argument(s.Resource, path...).Origins {
		if origin.Unknown && !origin.Resource.IsData() && origin.Resource.Action == planparse.Create && !origin.Candidate {
			return false
		}
		postponed = postponed || origin.Resource.Action == planparse.Read
	}
	return postponed
}

// predict gives the attributes that follow from what is known already.
func (rd *reader) predict(r *planparse.Resource, attribute string) (string, bool) {
	if attribute == "name" || rd.generated == nil {
		return "", false // a name is an argument, and is evaluated as one
	}
	s, value := rd.after(r), ""
	switch kind := r.Type + "." + attribute; {
	case r.IsData():
		value = s.predictData(kind)
	case kind == "aws_iam_role.id", kind == "aws_iam_user.id", kind == "aws_iam_instance_profile.id", kind == "aws_eks_cluster.id":
		value = s.name()
	case kind == "aws_iam_role.arn":
		value = s.principalARN(iam.Role, s.text("path"), s.name())
	case kind == "aws_iam_user.arn":
		value = s.principalARN(iam.User, s.text("path"), s.name())
	}
	return value, value != ""
}

func (s side) predictData(kind string) string {
	switch kind {
	case "aws_partition.partition", "aws_partition.id":
		return s.place().partition
	case "aws_caller_identity.account_id", "aws_caller_identity.id":
		return s.place().account
	case "aws_eks_cluster.id":
		return s.text("name")
	case "aws_iam_session_context.issuer_arn":
		return s.rd.callerOf(s.rd.providerKey(s.Resource)).ARN
	case "aws_iam_role.arn":
		// A look-up by name finds a role of this plan, or else one whose path is anyone's guess.
		for _, role := range s.rd.managed("aws_iam_role") {
			if name := s.text("name"); role.Remains() && name != "" && s.like(role).name() == name {
				return s.like(role).value("arn").Text()
			}
		}
	}
	return ""
}
