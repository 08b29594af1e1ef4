package live_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/live/livetest"
	"github.com/eksgate/eksgate/internal/report"
)

const (
	cniVersion = "v1.19.0-eksbuild.1"
	cniSchema  = `{"$schema": "http://json-schema.org/draft-06/schema#", "additionalProperties": false,
		"properties": {"env": {"additionalProperties": {"type": "string"}}}}`
)

// cniChange is the update of an add-on in a real plan, which gives it a Pod Identity association.
type cniChange struct{ change, before, after fields }

func (c cniChange) configure(text string) { c.after["configuration_values"] = text }

func checkCNI(t *testing.T, options gate.Options, edit func(cniChange, *livetest.Cloud)) *report.Report {
	t.Helper()
	var plan fields
	text := contentOf(t, "../../testdata/plans/ok-cni-association-beside-kube-system-profile/plan.json")
	if err := json.Unmarshal([]byte(text), &plan); err != nil {
		t.Fatal(err)
	}
	cloud := &livetest.Cloud{
		Clusters:    []livetest.Cluster{{Name: "shop", Mode: eks.APIMode}},
		Schemas:     map[string]string{"vpc-cni " + cniVersion: cniSchema, "vpc-cni v2": cniSchema},
		PodIdentity: []string{"vpc-cni " + cniVersion},
	}
	for _, resource := range plan["resource_changes"].([]any) {
		if change := resource.(fields)["change"].(fields); resource.(fields)["address"] == "aws_eks_addon.vpc_cni" {
			edit(cniChange{change, change["before"].(fields), change["after"].(fields)}, cloud)
		}
	}
	cloud.Start(t)
	edited, _ := json.Marshal(plan)
	options.Inputs = []string{writeFile(t, "plan.json", string(edited))}
	return gate.Check(t.Context(), options)
}

func refusals(r *report.Report) string {
	var lines []string
	for _, f := range r.Findings {
		if f.Rule == "request-refused" {
			lines = append(lines, string(f.Severity)+": "+f.Message+" "+report.Details(f))
		}
	}
	return strings.Join(lines, "\n")
}

func TestAnAddonIsHeldAgainstWhatItsVersionTakes(t *testing.T) {
	const wrong = `{"env": {"WARM_IP_TARGET": 5}}`
	for name, test := range map[string]struct {
		edit func(cniChange, *livetest.Cloud)
		want []string
	}{
		"it fits":         {edit: func(c cniChange, _ *livetest.Cloud) { c.configure(`{"env": {"WARM_IP_TARGET": "5"}}`) }},
		"it fits as YAML": {edit: func(c cniChange, _ *livetest.Cloud) { c.configure("env: {WARM_IP_TARGET: '5'}") }},
		"a number for a string": {
			func(c cniChange, _ *livetest.Cloud) { c.configure(wrong) },
			[]string{"error: EKS will refuse the configuration of add-on vpc-cni", "env.WARM_IP_TARGET: Invalid type"},
		},
		"it is not sent": {edit: func(c cniChange, _ *livetest.Cloud) {
			c.before["configuration_values"] = wrong
			c.configure(wrong)
		}},
		"it stays as the version moves": {
			func(c cniChange, _ *livetest.Cloud) {
				c.before["configuration_values"], c.before["addon_version"] = wrong, "v1.18.0-eksbuild.1"
				c.configure(wrong)
			},
			[]string{"warning: EKS may refuse the configuration"},
		},
		"the version has no Pod Identity": {
			func(_ cniChange, cloud *livetest.Cloud) { cloud.PodIdentity = nil },
			[]string{"error: EKS will refuse the Pod Identity association of add-on vpc-cni", cniVersion},
		},
		"a new one gets the default version": {
			func(c cniChange, cloud *livetest.Cloud) {
				c.change["actions"], c.change["before"] = []string{"create"}, nil
				c.change["after_unknown"] = fields{"addon_version": true}
				delete(c.after, "addon_version")
				version := clusterIn(t, "ok-cni-association-beside-kube-system-profile").After.Version
				cloud.Offers = map[string][]string{"vpc-cni " + version: {"v2", cniVersion}}
			},
			[]string{"error: EKS will refuse the Pod Identity association", "version v2"},
		},
		"EKS has no such version": {edit: func(c cniChange, cloud *livetest.Cloud) {
			c.configure(wrong)
			cloud.Schemas = nil
		}},
	} {
		t.Run(name, func(t *testing.T) {
			r := checkCNI(t, gate.Options{Live: true}, test.edit)
			equal(t, "problems", r.Problems, nil)
			equal(t, "is refused", refusals(r) != "", test.want != nil)
			contains(t, refusals(r), test.want...)
		})
	}
}

func TestASensitiveConfigurationIsJudgedAndNotShown(t *testing.T) {
	r := checkCNI(t, gate.Options{Live: true}, func(c cniChange, _ *livetest.Cloud) {
		c.configure(`{"hunter2": true}`)
		c.change["after_sensitive"] = fields{"configuration_values": true}
	})
	contains(t, refusals(r), "error: ", "the configuration is sensitive")
	var out strings.Builder
	equal(t, "error", report.WriteJSON(&out, r), nil)
	equal(t, "is shown", strings.Contains(out.String(), "hunter2"), false)
}

func TestASchemaThatCannotBeReadNeverPassesUntilItIsSkipped(t *testing.T) {
	refuse := func(_ cniChange, cloud *livetest.Cloud) { cloud.Faults = refusing("eks:DescribeAddonConfiguration") }
	contains(t, strings.Join(checkCNI(t, gate.Options{Live: true}, refuse).Problems, "\n"),
		"cannot judge aws_eks_addon.vpc_cni", "eks:DescribeAddonConfiguration failed")
	r := checkCNI(t, skipping(t, "addons"), refuse)
	equal(t, "problems when skipped", r.Problems, nil)
	contains(t, strings.Join(notJudged(r), "\n"), "aws_eks_addon.vpc_cni: live.skip")
}
