package impact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/compute"
	"github.com/eksgate/eksgate/internal/subject/impact/estimate"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// laggard is a group whose running nodes do not follow a change.
type laggard struct {
	in fact.ClusterRef
	eks.Laggard
}

func readManagedGroups(rd *reading.Reader) {
	for _, r := range rd.Managed("aws_eks_node_group") {
		s := rd.Before(r)
		if !r.Existed() || r.Action == op.Forget {
			continue
		}
		template := templateOf(s, "launch_template")
		if !isChanged(r) && template.Resource == nil {
			continue
		}
		in, name := cluster.RefAt(s, "cluster_name"), s.Text("node_group_name")
		switch {
		case r.Action.Removes():
			addRemoval(removal(s, in, eks.OnNodeGroup, name), rd)
			continue
		case estimate.RollsNodes(s):
			row := newRow(s, in, eks.OnNodeGroup, name, eks.Rolls, whyRolled(s, template))
			row.pace, row.TimeoutMinutes = estimate.PaceOf(s), updateTimeout(s, 60)
			row.IgnoresBudgets = rd.After(r).Flag("force_update_version")
			fact.Add(rd.Found, row)
		case template.Resource != nil:
			addLaggard(s, in, eks.OnNodeGroup, name, whyNewVersion(template))
		}
		addShrinking(s, in, eks.OnNodeGroup, name, "scaling_config", "desired_size")
	}
}

// whyRolled gives the new template and the new version or image, since either alone would roll the group.
func whyRolled(group, template reading.Side) cause {
	var causes []cause
	switch {
	case group.Updates("version"):
		causes = append(causes, fromTo(group, "version", "version"))
	case !group.Updates("release_version"):
	case isNewest(group.Reader, group.After.Get("release_version").Text()):
		causes = append(causes, because(group, "release_version", newerImage))
	default:
		causes = append(causes, fromTo(group, "image", "release_version"))
	}
	switch {
	case !group.Updates("launch_template", "version"):
		return causes[0]
	case template.Resource != nil:
		causes = append(causes, whyNewVersion(template))
	default:
		causes = append(causes, fromTo(group, "launch template version", "launch_template", "version"))
	}
	if causes[0].text == newerImage {
		return causes[len(causes)-1] // it would not be true to say that nothing asks for this roll
	}
	if len(causes) > 1 {
		causes[0].text += ", and " + causes[1].text
	}
	return causes[0]
}

// templateOf returns a group's launch template, if the plan gives that a new version.
func templateOf(group reading.Side, block ...string) reading.Side {
	for _, attribute := range []string{"id", "name", "launch_template_id"} {
		r := group.Reader.Named(false, []string{"aws_launch_template"},
			group.Before.Get(block...).Get(attribute).Text())
		if r != nil && r.Updates("latest_version") {
			return group.Like(r)
		}
	}
	return reading.Side{}
}

// readOwnGroups reads the Auto Scaling groups that compute has found to launch the nodes of a cluster.
func readOwnGroups(rd *reading.Reader) {
	clusters := map[string]fact.ClusterRef{}
	for _, change := range fact.Objects[compute.Group](rd.Found) {
		if change.Before != nil && change.Before.Kind == eks.UseSelfManaged {
			clusters[change.Address] = change.Before.ClusterRef
		}
	}
	for _, r := range rd.Managed("aws_autoscaling_group") {
		if in, isOfCluster := clusters[r.Address]; isOfCluster && r.Existed() && r.Action != op.Forget {
			readOwnGroup(rd.Before(r), in)
		}
	}
}

func readOwnGroup(s reading.Side, in fact.ClusterRef) {
	name, after := s.Text("name"), s.Reader.After(s.Resource)
	if s.Action.Removes() {
		addRemoval(removal(s, in, eks.OnOwnGroup, name), s.Reader)
		return
	}
	template := templateOf(s, "launch_template")
	if template.Resource == nil {
		template = templateOf(s, "mixed_instances_policy", "launch_template", "launch_template_specification")
	}
	triggers := append(after.Texts("instance_refresh", "triggers"),
		"launch_configuration", "launch_template", "mixed_instances_policy")
	triggers = slices.DeleteFunc(triggers, func(attribute string) bool { return !s.Updates(attribute) })
	why := because(s, cmp.Or(triggers...), strings.Replace(listed(triggers), "tag", "a tag", 1)+" changed")
	if template.Resource != nil {
		why = whyNewVersion(template)
	}
	switch refresh := after.Value("instance_refresh"); {
	case len(triggers) > 0 && len(refresh.Items()) > 0:
		row := newRow(s, in, eks.OnOwnGroup, name, eks.Rolls, why)
		healthy, isSet := refresh.Get("preferences", "min_healthy_percentage").Int()
		if !isSet {
			healthy = 90
		}
		most, _ := refresh.Get("preferences", "max_healthy_percentage").Int()
		row.pace.Percent, row.Awaited, row.IgnoresBudgets = max(most, 100)-healthy, false, true
		fact.Add(s.Reader.Found, row)
	case len(triggers) > 0 || template.Resource != nil:
		addLaggard(s, in, eks.OnOwnGroup, name, why)
	}
	addShrinking(s, in, eks.OnOwnGroup, name, "desired_capacity")
}

// addRemoval notes a group that goes. Its nodes end after a few minutes, drained or not.
func addRemoval(row Row, rd *reading.Reader) {
	row.IgnoresBudgets = true
	fact.Add(rd.Found, row)
}

func addShrinking(s reading.Side, in fact.ClusterRef, kind eks.ImpactKind, name string, size ...string) {
	was, _ := s.Raw(size...).Int()
	if is, isKnown := s.Reader.After(s.Resource).Value(size...).Int(); isKnown && is < was {
		row := newRow(s, in, kind, name, eks.Deletes,
			because(s, strings.Join(size, "."), fmt.Sprintf("desired size %d to %d", was, is)))
		row.Nodes, row.Minutes, row.Awaited, row.IgnoresBudgets = was-is, []int{1, 15}, false, true
		fact.Add(s.Reader.Found, row)
	}
}

func addLaggard(s reading.Side, in fact.ClusterRef, kind eks.ImpactKind, name string, why cause) {
	fact.Add(s.Reader.Found, laggard{in, eks.Laggard{
		Plan: s.Reader.Path(), Address: s.Address, Kind: kind, Name: shortName(s, name),
		Cause: why.text, CauseAddress: why.address, CauseAttribute: why.attribute,
	}})
}
