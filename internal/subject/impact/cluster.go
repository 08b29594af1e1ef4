package impact

import (
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
)

func readClusters(rd *reading.Reader) {
	for _, s := range existing(rd, cluster.Types...) {
		in := cluster.OwnRef(s)
		if s.Action.Removes() {
			fact.Add(rd.Found, removal(s, in, eks.OnControlPlane, in.Name))
			continue
		}
		upgrades := isUpgraded(s)
		if upgrades {
			row := newRow(s, in, eks.OnControlPlane, in.Name, eks.Upgrades, fromTo(s, "version", "version"))
			row.TimeoutMinutes = updateTimeout(s, 60)
			fact.Add(rd.Found, row)
		}
		readPools(s, in, upgrades)
	}
}

func isUpgraded(s reading.Side) bool {
	version := s.Reader.After(s.Resource).Text("version")
	return s.Updates("version") && version != "" && version != s.Before.Get("version").Text()
}

// readPools reads the built-in pools of Auto Mode, whose nodes follow the control plane once the apply is over.
func readPools(s reading.Side, in fact.ClusterRef, upgrades bool) {
	after := s.Reader.After(s.Resource)
	if !s.Flag("compute_config", "enabled") || !after.Value("compute_config", "node_pools").Known() {
		return
	}
	for _, pool := range s.Texts("compute_config", "node_pools") {
		switch {
		case !after.Flag("compute_config", "enabled") ||
			!slices.Contains(after.Texts("compute_config", "node_pools"), pool):
			why := because(s, "compute_config", "it is switched off")
			fact.Add(s.Reader.Found, afterwards(newRow(s, in, eks.OnAutoModePool, pool, eks.Deletes, why)))
		case upgrades:
			row := newRow(s, in, eks.OnAutoModePool, pool, eks.Rolls, fromTo(s, "version", "version"))
			fact.Add(s.Reader.Found, afterwards(row))
		}
	}
}

// afterwards is for nodes that a controller replaces in its own time, and that no plan counts.
func afterwards(row Row) Row {
	row.Awaited, row.Minutes = false, []int{0, 0}
	return row
}

func readProfiles(rd *reading.Reader) {
	for _, s := range existing(rd, "aws_eks_fargate_profile") {
		if s.Action.Removes() {
			row := removal(s, cluster.RefAt(s, "cluster_name"), eks.OnFargateProfile, s.Text("fargate_profile_name"))
			addRemoval(row, rd)
		}
	}
}

func readAddons(rd *reading.Reader) {
	for _, s := range existing(rd, "aws_eks_addon") {
		in, name := cluster.RefAt(s, "cluster_name"), s.Text("addon_name")
		if why, restarts := whyRestarted(s, in); s.Action.Removes() && !s.Flag("preserve") {
			fact.Add(rd.Found, removal(s, in, eks.OnAddon, name))
		} else if restarts {
			row := newRow(s, in, eks.OnAddon, name, eks.Restarts, why)
			row.TimeoutMinutes = updateTimeout(s, 20)
			fact.Add(rd.Found, row)
		}
	}
}

// whyRestarted takes an attribute that is merely read late to come out as it was, unless the cluster is upgraded.
func whyRestarted(addon reading.Side, in fact.ClusterRef) (cause, bool) {
	rd := addon.Reader
	own := rd.Named(false, cluster.Types, in.Name)
	upgrades := own != nil && !own.IsData() && isUpgraded(rd.Before(own))
	changes := func(attribute string) bool {
		was, is := addon.Before.Get(attribute), rd.After(addon.Resource).Peek(attribute)
		return addon.Updates(attribute) &&
			(is.Known() && (is.Text() != was.Text() || len(is.Items())+len(was.Items()) > 0) ||
				!is.Known() && upgrades && attribute == "addon_version")
	}
	switch {
	case changes("addon_version") && !upgrades && isOffered(addon):
		return because(addon, "addon_version", newerAddon), true
	case changes("addon_version"):
		return fromTo(addon, "version", "addon_version"), true
	case changes("configuration_values"):
		return because(addon, "configuration_values", "its configuration changed"), true
	case changes("service_account_role_arn"):
		return because(addon, "service_account_role_arn", "its role changed"), true
	case changes("pod_identity_association"):
		return because(addon, "pod_identity_association", "its role changed"), true
	}
	return cause{}, false
}

// isOffered reports whether an add-on's new version is read from a lookup of the newest one.
func isOffered(addon reading.Side) bool {
	after := addon.Reader.After(addon.Resource)
	for _, origin := range after.Argument("addon_version").Origins {
		if isNewestVersion(origin.Resource, after.Text("addon_version")) {
			return true
		}
	}
	return false
}

func isNewestVersion(r *planparse.Resource, version string) bool {
	return r.Type == "aws_eks_addon_version" && r.After.Get("most_recent").Data == true &&
		r.After.Get("version").Text() == version
}
