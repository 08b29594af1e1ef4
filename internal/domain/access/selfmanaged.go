package access

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/domain/cluster"
	"github.com/eksgate/eksgate/internal/domain/iam"
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/iamarn"
	"github.com/eksgate/eksgate/internal/join"
	"github.com/eksgate/eksgate/internal/planparse"
)

// profileUses reads instance profiles. The tags of what launches with one tell its cluster.
func profileUses(rd *domain.Reader) func(domain.Side) Use {
	launchers := map[*planparse.Resource][]domain.Side{}
	if len(rd.All(profileTypes...)) > 0 {
		templates := map[*planparse.Resource]*planparse.Resource{}
		for _, r := range rd.Managed("aws_launch_template", "aws_launch_configuration", "aws_instance") {
			s := rd.Latest(r)
			templates[r] = s.FirstLinked(profileTypes, "iam_instance_profile.arn", "iam_instance_profile.name", "iam_instance_profile")
			launchers[templates[r]] = append(launchers[templates[r]], s)
		}
		for _, r := range rd.Managed("aws_autoscaling_group") {
			s := rd.Latest(r)
			template := s.FirstLinked(templateTypes, "launch_template.id", "launch_template.name", "launch_configuration",
				"mixed_instances_policy.launch_template.launch_template_specification.launch_template_id")
			launchers[templates[template]] = append(launchers[templates[template]], s)
		}
	}
	return func(s domain.Side) Use {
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

func runsWorkers(rd *domain.Reader, role string) bool {
	return slices.ContainsFunc(domain.Objects[iam.Attachment](rd.Found), func(change join.Change[iam.Attachment]) bool {
		attachment := cmp.Or(change.After, change.Before)
		return strings.Contains(attachment.Policy, "/AmazonEKSWorkerNode") && iamarn.Identity(attachment.Role) == iamarn.Identity(role)
	})
}
