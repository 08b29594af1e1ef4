package approval

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/report"
	"github.com/eksgate/eksgate/internal/support/iamarn"
)

// Claim is one thing that a report shows. Claims are small, so that a plan which does less has a part of the same ones.
// They name no plan's file, and hold nothing that the report does not.
type Claim struct {
	Cluster string `json:"cluster,omitempty"`
	ARN     string `json:"arn,omitempty"`
	// Subject is whom or what it is about, and What says what becomes of that.
	Subject string `json:"subject,omitempty"`
	What    string `json:"what"`

	// The rest is for a finding. Reason is set if it was accepted or waived.
	Severity    finding.Severity `json:"severity,omitempty"`
	Site        string           `json:"site,omitempty"`
	Fingerprint string           `json:"fingerprint,omitempty"`
	Reason      string           `json:"reason,omitempty"`
	AcceptedBy  string           `json:"accepted_by,omitempty"`
}

func (c Claim) subject() [3]string { return [3]string{c.Cluster, c.ARN, c.Subject} }

// shown is a claim with the words and the places for telling of it.
type shown struct {
	Claim
	// sentence is about its subject, and detail about the claim alone.
	sentence, detail string
	// origin is the finding, or says where the subject is. at is where the detail is.
	origin finding.Finding
	at     finding.Step
}

// findingsOf leaves out notes, and faults that predate the plan. Neither makes a comment that a reviewer would see.
func findingsOf(r *report.Report, findings []finding.Finding) (all []shown) {
	for _, f := range findings {
		if f.Severity == finding.Note || f.Existing || f.Rule == Rule {
			continue
		}
		what := f.Rule + " at " + f.Address
		if f.Address == "" {
			what = f.Rule + ": " + withoutPlans(f.Message, r.Plans)
		}
		all = append(all, shown{
			Claim: Claim{
				Cluster: withoutPlans(f.Cluster, r.Plans), ARN: withoutPlans(f.ClusterARN, r.Plans),
				Subject: cmp.Or(f.Principal, f.Workload), What: what,
				Severity: f.Severity, Site: f.Site(), Fingerprint: f.Fingerprint,
			},
			sentence: "this " + string(f.Severity) + ": " + f.Message, origin: f,
		})
	}
	return all
}

// withoutPlans takes the names of plans out of a text, as they are in the stand-in for a cluster that nothing names.
func withoutPlans(text string, plans []string) string {
	if !strings.Contains(text, " ") {
		return text
	}
	for _, plan := range plans {
		text = strings.ReplaceAll(text, " in "+plan, "")
	}
	return text
}

func changesOf(r *report.Report) (all []shown) {
	for _, row := range r.Access {
		if row.IsChanged() {
			all = append(all, accessOf(row)...)
		}
	}
	for _, row := range r.Workloads {
		all = append(all, workloadOf(row)...)
	}
	for _, row := range r.Impact {
		all = append(all, impactOf(row.Impact)...)
	}
	for i := range all {
		all[i].Cluster = withoutPlans(all[i].Cluster, r.Plans)
	}
	return all
}

// teller collects the claims about one subject.
type teller struct {
	about shown
	told  []shown
}

func (t *teller) tell(what, detail string, at finding.Step) {
	part := t.about
	part.What, part.detail, part.at = what, detail, at
	t.told = append(t.told, part)
}

func (t *teller) say(what string, at finding.Step) { t.tell(what, "it "+what, at) }

func accessOf(row eks.AccessRow) []shown {
	t := teller{about: shown{
		Claim:    Claim{Cluster: row.Cluster, ARN: row.ClusterARN, Subject: row.Principal},
		sentence: "this change to the access of " + iamarn.Short(row.Principal) + " on cluster " + row.Cluster,
		origin:   finding.Finding{Principal: row.Principal},
	}}
	if row.Before != row.After || row.BeforeVia != row.AfterVia {
		t.tell(fmt.Sprintf("has the level %s by the route %s", row.After, row.AfterVia),
			fmt.Sprintf("its level goes from %s (%s) to %s (%s)", row.Before, row.BeforeVia, row.After, row.AfterVia),
			finding.Step{})
	}
	t.rights("gains", row.RightsAfter, row.RightsBefore)
	if row.After != eks.NoAccess { // which covers whatever it has today
		t.rights("loses", row.RightsBefore, row.RightsAfter)
		t.each("loses what is bound to", row.UnboundBefore, finding.Step{})
	}
	t.each("gains what is bound to", row.UnboundAfter, finding.Step{})
	for _, right := range row.RightsAfter {
		at := finding.Step{Plan: right.RolePlan, Address: right.RoleAddress}
		t.each("gains, through "+right.Role+",", right.Gains, at)
		t.each("loses, through "+right.Role+",", right.Loses, at)
	}
	return t.told
}

func (t *teller) rights(verb string, held, others []eks.Right) {
	isOther := map[[2]string]bool{}
	for _, other := range others {
		isOther[[2]string{other.Role, other.Scope}] = true
	}
	for _, right := range held {
		if !isOther[[2]string{right.Role, right.Scope}] {
			t.say(verb+" "+right.Role+" on "+right.Scope, finding.Step{Plan: right.Plan, Address: right.Address})
		}
	}
}

func (t *teller) each(verb string, items []string, at finding.Step) {
	for _, item := range items {
		t.say(verb+" "+item, at)
	}
}

func workloadOf(row eks.WorkloadRow) []shown {
	name := row.Namespace + "/" + row.ServiceAccount
	t := teller{about: shown{
		Claim:    Claim{Cluster: row.Cluster, ARN: row.ClusterARN, Subject: name},
		sentence: "this change to service account " + name + " on cluster " + row.Cluster,
		origin:   finding.Finding{Workload: name},
	}}
	if row.IsChanged() {
		role := row.After
		if isAddress := !strings.HasPrefix(role, "arn:") && strings.Contains(role, "."); isAddress {
			role = "(principal of " + role + ")"
		}
		t.tell(fmt.Sprintf("gets the role %s by %s", role, row.AfterVia),
			fmt.Sprintf("its role goes from %s (%s) to %s (%s)", row.Before, row.BeforeVia, row.After, row.AfterVia),
			finding.Step{})
	}
	t.each("loses", permissionsOf(row.PermissionsLost), finding.Step{})
	t.each("gains", permissionsOf(row.PermissionsGained), finding.Step{})
	return t.told
}

func permissionsOf(permissions []eks.Permission) (texts []string) {
	for _, p := range permissions {
		text := p.Action + " on " + p.Resource
		if p.Action == "" {
			text = "what " + p.Policy + " allows"
		}
		texts = append(texts, text)
	}
	return texts
}

// startingPoint fits the part of a cause that says how things are today, which may have moved since the review.
var startingPoint = regexp.MustCompile(`\b(version|image|size) \S+ to `)

func impactOf(row eks.Impact) []shown {
	subject := string(row.Kind) + " " + row.Name
	t := teller{about: shown{
		Claim:    Claim{Cluster: row.Cluster, ARN: row.ClusterARN, Subject: subject},
		sentence: fmt.Sprintf("this %s of %s on cluster %s", row.Effect, subject, row.Cluster),
		origin:   finding.Finding{Plan: row.Plan, Address: row.Address},
	}}
	at := finding.Step{Plan: row.Plan, Address: row.CauseAddress, Attribute: row.CauseAttribute}
	cause := startingPoint.ReplaceAllString(row.Cause, "$1 ")
	if word, _, isOpen := strings.Cut(strings.TrimPrefix(cause, "its "), " is not known until the apply"); isOpen {
		cause = word + " (new)"
	}
	t.tell(string(row.Effect)+": "+cause, row.Cause, at)
	if row.IgnoresBudgets {
		t.say("ignores disruption budgets", at)
	}
	return t.told
}
