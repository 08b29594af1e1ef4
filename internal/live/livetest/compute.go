package livetest

import (
	"maps"
	"net/http"
	"slices"
)

func (c *Cloud) listNodeGroups(cluster *Cluster, r *http.Request) object {
	return page(c, r, "nodegroups", slices.Sorted(maps.Keys(cluster.NodeGroups)), asIs)
}

func describeNodeGroup(cluster *Cluster, r *http.Request) object {
	name := r.PathValue("id")
	described := object{"nodegroupName": name, "nodeRole": cluster.NodeGroups[name], "status": "ACTIVE"}
	maps.Copy(described, cluster.GroupFields[name])
	return object{"nodegroup": described}
}

func (c *Cloud) listProfiles(cluster *Cluster, r *http.Request) object {
	return page(c, r, "fargateProfileNames", slices.Sorted(maps.Keys(cluster.FargateProfiles)), asIs)
}

func describeProfile(cluster *Cluster, r *http.Request) object {
	name := r.PathValue("id")
	return object{
		"fargateProfile": object{
			"fargateProfileName": name, "podExecutionRoleArn": cluster.FargateProfiles[name], "status": "ACTIVE",
		},
	}
}

func (c *Cloud) listAddons(cluster *Cluster, r *http.Request) object {
	return page(c, r, "addons", slices.Sorted(maps.Keys(cluster.Addons)), asIs)
}

func describeAddon(cluster *Cluster, r *http.Request) object {
	described := object{"addonName": r.PathValue("id")}
	maps.Copy(described, cluster.Addons[r.PathValue("id")])
	return object{"addon": described}
}

func listInsights(cluster *Cluster, _ *http.Request) object {
	return object{"insights": append([]object{}, cluster.Insights...)}
}

func (c *Cloud) serveOffers(w http.ResponseWriter, r *http.Request) {
	if c.intercept(w, r, "eks:DescribeAddonVersions", "*") {
		return
	}
	versions := []object{}
	for i, version := range c.Offers[r.FormValue("addonName")+" "+r.FormValue("kubernetesVersion")] {
		versions = append(versions, object{
			"addonVersion": version, "compatibilities": []object{{"defaultVersion": i == 0}},
		})
	}
	reply(w, object{"addons": []object{{"addonVersions": versions}}})
}

func (c *Cloud) serveSchema(w http.ResponseWriter, r *http.Request) {
	if c.intercept(w, r, "eks:DescribeAddonConfiguration", "*") {
		return
	}
	key := r.FormValue("addonName") + " " + r.FormValue("addonVersion")
	if c.Schemas[key] == "" {
		Vanish(w, r)
		return
	}
	answer := object{"addonName": r.FormValue("addonName"), "configurationSchema": c.Schemas[key]}
	if slices.Contains(c.PodIdentity, key) {
		answer["podIdentityConfiguration"] = []object{{"serviceAccount": "controller"}}
	}
	reply(w, answer)
}
