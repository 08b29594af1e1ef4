package access

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/support/iamarn"
)

// profileUses reads instance profiles. The tags of what launches with one tell its cluster.
func profileUses(rd *reading.Reader) func(reading.Side) Use {
	launchers := map[*planparse.Resource][]reading.Side{}
	if len(rd.All(profileTypes...)) > 0 {
		templates := map[*planparse.Resource]*planparse.Resource{}
		for _, r := range rd.Managed("aws_launch_template", "aws_launch_configuration", "aws_instance") {
			s := rd.Latest(r)
			templates[r] = s.FirstLinked(profileTypes, "iam_instance_profile.arn", "iam_instance_profile.name",
				"iam_instance_profile")
			launchers[templates[r]] = append(launchers[templates[r]], s)
		}
		for _, r := range rd.Managed("aws_autoscaling_group") {
			s := rd.Latest(r)
			template := s.FirstLinked(templateTypes, "launch_template.id", "launch_template.name",
				"launch_configuration",
				"mixed_instances_policy.launch_template.launch_template_specification.launch_template_id")
			launchers[templates[template]] = append(launchers[templates[template]], s)
		}
	}
	return func(s reading.Side) Use {
		use := Use{Kind: eks.UseSelfManaged, Name: s.OwnName(), Role: s.Text("role_arn")}
		if !s.IsData() {
			use.Role, use.ByName = iam.RoleNamed(s, "role"), true
		}
		for _, launcher := range launchers[s.Resource] {
			use.ClusterRef = cmp.Or(cluster.Tagged(launcher), use.ClusterRef)
			if use.ClusterRef.Name == "" && runsWorkers(rd, use.Role) {
				use.ClusterRef = cluster.NewBehind(rd, launcher.Resource)
			}
			script, _ := base64.StdEncoding.DecodeString(launcher.Raw("user_data").Text()) // other forms say nothing
			use.Windows = use.Windows || strings.Contains(string(script), "<powershell>")
		}
		return use
	}
}

func runsWorkers(rd *reading.Reader, role string) bool {
	return slices.ContainsFunc(fact.Objects[iam.Attachment](rd.Found), func(change fact.Change[iam.Attachment]) bool {
		attachment := cmp.Or(change.After, change.Before)
		return strings.Contains(attachment.Policy, "/AmazonEKSWorkerNode") &&
			iamarn.Identity(attachment.Role) == iamarn.Identity(role)
	})
}
