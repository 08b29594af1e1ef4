package workload

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/subject/iam/authz"
	"github.com/eksgate/eksgate/internal/support/wildcard"
	"github.com/eksgate/eksgate/internal/tf/val"
)

const (
	subjectPrefix = "system:serviceaccount:"
	// anyHost stands for every OIDC provider that a policy trusts.
	anyHost = ""
	// mostSubjects is more than fit into a trust policy that IAM accepts.
	mostSubjects = 300
)

// anyone fits every service account.
var anyone = Subject{"*", "*"}

// claimsIn returns the values that a statement asks one claim of a token to have, and whether it tests that claim.
func claimsIn(statement val.Value, claim string) (values []string, isTested bool) {
	conditions := statement.Get("Condition")
	isTested = !conditions.Known()
	for _, operator := range conditions.Keys() {
		for _, key := range conditions.Get(operator).Keys() {
			if !strings.HasSuffix(strings.ToLower(key), ":"+claim) || operator == "Null" ||
				strings.Contains(operator, "Not") {
				continue
			}
			isTested = true
			for _, value := range conditions.Get(operator, key).Leaves() {
				if value.Known() && !strings.Contains(value.Text(), "${") {
					values = append(values, value.Text())
				}
			}
		}
	}
	return values, isTested
}

// statementsFor returns those that allow the OIDC provider of a host something.
func statementsFor(policy val.Value, host string) (found []val.Value) {
	isProvider := func(party val.Value) bool {
		_, named, ok := strings.Cut(party.Text(), ":oidc-provider/")
		return ok && (host == anyHost || named == host)
	}
	for _, statement := range authz.Statements(policy) {
		if statement.Get("Effect").Text() == "Allow" &&
			slices.ContainsFunc(statement.Get("Principal", "Federated").Leaves(), isProvider) {
			found = append(found, statement)
		}
	}
	return found
}

// subjectsIn lists the service accounts that a trust policy means to admit from a host. A name may hold wildcards.
func subjectsIn(policy val.Value, host string) (subjects []Subject) {
	for _, statement := range statementsFor(policy, host) {
		claims, isTested := claimsIn(statement, "sub")
		if !isTested {
			claims = []string{"*"}
		}
		for _, claim := range claims {
			if subject, ok := subjectIn(claim); ok && len(subjects) < mostSubjects &&
				!slices.Contains(subjects, subject) {
				subjects = append(subjects, subject)
			}
		}
	}
	return subjects
}

// markSubjects records that the names in a sensitive trust policy are sensitive too.
func markSubjects(rd *reading.Reader) {
	for _, r := range rd.All(iam.RoleTypes...) {
		for _, text := range []val.Value{iam.TrustAt(rd.Before(r)), iam.TrustAt(rd.Latest(r))} {
			if !text.Secret() {
				continue
			}
			policy := text.Document()
			names := trustedHosts(policy)
			for _, subject := range subjectsIn(policy, anyHost) {
				names = append(names, subject.Namespace, subject.ServiceAccount)
			}
			for _, name := range slices.DeleteFunc(names, func(name string) bool { return name == "*" }) {
				rd.Built(name, text)
			}
		}
	}
}

// subjectIn also reads a claim that is misspelt, so that its fault can be shown.
func subjectIn(claim string) (Subject, bool) {
	rest, isWellFormed := strings.CutPrefix(claim, subjectPrefix)
	parts := strings.Split(rest, ":")
	switch last := parts[len(parts)-1]; {
	case isWellFormed && len(parts) == 1:
		return Subject{last, "*"}, strings.Contains(last, "*")
	case !isWellFormed && len(parts) <= 2 && strings.HasSuffix(last, "*") && strings.HasPrefix(subjectPrefix,
		strings.TrimSuffix(claim, "*")):
		return anyone, true
	case len(parts) == 1:
		return Subject{}, false
	default:
		return Subject{parts[len(parts)-2], last}, true
	}
}

// audienceIn returns the audience that a trust policy expects of a host's tokens.
func audienceIn(policy val.Value, host string) string {
	var audiences []string
	for _, statement := range statementsFor(policy, host) {
		claims, _ := claimsIn(statement, "aud")
		audiences = append(audiences, claims...)
	}
	if len(audiences) == 0 || slices.ContainsFunc(audiences, func(audience string) bool {
		return fitsPattern(audience, defaultAudience)
	}) {
		return defaultAudience
	}
	return audiences[0]
}

// No name in Kubernetes has either character.
func (s Subject) isPattern() bool { return strings.ContainsAny(s.Namespace+s.ServiceAccount, "*?") }

// mayBe reports whether a pattern takes in a service account, whose names may be unknown.
func (s Subject) mayBe(account Subject) bool {
	fits := func(pattern, name string) bool { return name == unknown || fitsPattern(pattern, name) }
	return fits(s.Namespace, account.Namespace) && fits(s.ServiceAccount, account.ServiceAccount)
}

// fitsPattern lets a ? stand for more than the one character that it does in IAM.
func fitsPattern(pattern, text string) bool {
	return wildcard.Match(strings.ReplaceAll(pattern, "?", "*"), text)
}

var filler = strings.NewReplacer("*", "any", "?", "x")

// samples returns service accounts that fit a pattern: one made up, and one for each subject of a policy that overlaps
// with it. If the policy admits none of these, it admits none at all.
func (s Subject) samples(policy val.Value) []Subject {
	within := func(pattern, other string) string {
		if name := filler.Replace(other); fitsPattern(pattern, name) {
			return name
		}
		return filler.Replace(pattern)
	}
	var samples []Subject
	for _, other := range append(subjectsIn(policy, anyHost), s) {
		samples = append(samples,
			Subject{within(s.Namespace, other.Namespace), within(s.ServiceAccount, other.ServiceAccount)})
	}
	return slices.Compact(samples)
}
