package domain

import (
	"fmt"

	"github.com/eksgate/eksgate/internal/planparse"
)

// nameGenerated gives a stand-in to each name that only the apply will settle, such as "nodes-(new)".
func (rd *Reader) nameGenerated() {
	rd.generated = map[*planparse.Resource]string{}
	taken := map[string]int{}
	for _, r := range rd.Managed("aws_iam_role", "aws_iam_user", "aws_iam_instance_profile", "aws_eks_cluster") {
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

// OwnName returns the name that a role, user, instance profile or cluster has on this side.
func (s Side) OwnName() string {
	if name := s.Text("name"); name != "" || !s.IsAfter {
		return name
	}
	// A fixed name that is merely read late, as behind a depends_on, most often comes out as it was.
	if s.Action == planparse.Replace && s.Before.Get("name_prefix").Text() == "" && s.After.Get("name_prefix").Text() == "" && s.ReadsOnlyData("name") {
		return s.Reader.Before(s.Resource).OwnName()
	}
	return s.Reader.generated[s.Resource]
}

// ReadsOnlyData reports whether postponed data sources are all that makes an argument unknown.
func (s Side) ReadsOnlyData(path ...string) bool {
	postponed := false
	for _, origin := range s.Reader.Resolver.Argument(s.Resource, path...).Origins {
		if origin.Unknown && !origin.Resource.IsData() && origin.Resource.Action == planparse.Create && !origin.Candidate {
			return false
		}
		postponed = postponed || origin.Resource.Action == planparse.Read
	}
	return postponed
}
