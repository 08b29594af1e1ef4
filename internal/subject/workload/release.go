package workload

import (
	"maps"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/provider"
)

// caller is an add-on or a release that calls AWS.
type caller struct {
	fact.ClusterRef
	Name string
	// Accounts lists the service accounts that it may run as. One of an unknown name may be any in its namespace.
	Accounts []Subject
}

// accounts holds the service accounts of one resource, by their path in its values.
type accounts map[string]*Account

func readReleases(rd *reading.Reader) {
	releases := rd.Managed("helm_release")
	recordAccounts(rd, releases, func(s reading.Side) (accounts, bool) {
		c, found := chartOf(s), accounts{}
		argument := "set"
		if s.Value("set").Known() {
			argument = "values"
		}
		for path, account := range c.accounts() {
			a := &Account{ClusterRef: provider.Of(rd, s.Resource).Reaches, Subject: c.subject(path, account)}
			a.annotate(s, c.annotations(account), argument)
			if a.owner != "" {
				a.owner += path
			}
			if a.ServiceAccount == unknown && a.Namespace != unknown && account.isUnnamed() {
				a.usualNames = c.usualNames(strings.TrimPrefix(path, "."))
			}
			found[path] = a
		}
		return found, c.complete
	})
	reading.Record(rd, releases, func(s reading.Side) *release {
		return &release{namespaceOf(s), s.Value("name").Text()}
	})
	reading.Record(rd, releases, func(s reading.Side) *caller {
		name := provider.ChartOf(s)
		if !slices.Contains(callsAWS, name) {
			return nil
		}
		c := chartOf(s)
		if !c.complete || c.values.Get("hostNetwork").Data == true {
			return nil
		}
		subject := c.subject("", chartAccount{namespace: override{Value: c.values.Get(namespaceKey)}})
		if described := accountsIn(c.values); len(described) == 1 {
			for path, account := range described {
				subject = c.subject(path, account)
			}
		}
		return &caller{ClusterRef: provider.Of(rd, s.Resource).Reaches, Name: name, Accounts: []Subject{subject}}
	})
}

func namespaceOf(s reading.Side) string {
	return nameOr(s, s.Value("namespace"), "default")
}

// recordAccounts records resources that each hold several service accounts. One that the values no longer mention is
// still made by its chart, without a role. If the values are not complete, its role is unknown.
func recordAccounts(
	rd *reading.Reader, resources []*planparse.Resource, read func(reading.Side) (found accounts, complete bool),
) {
	type settings struct {
		accounts
		complete bool
	}
	for _, change := range reading.Changes(rd, resources, func(s reading.Side) *settings {
		found, complete := read(s)
		return &settings{found, complete}
	}) {
		before, after := fact.ValueOr(change.Before), fact.ValueOr(change.After)
		paths := slices.AppendSeq(slices.Collect(maps.Keys(before.accounts)), maps.Keys(after.accounts))
		for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
			one := fact.Change[Account]{
				Resource: change.Resource, Before: before.accounts[path], After: after.accounts[path],
			}
			if one.After == nil && change.After != nil {
				bare := *one.Before
				bare.Role, one.After = "", &bare
			}
			if hadRole := one.Before != nil && one.Before.namesRole(); hadRole && change.After != nil &&
				!after.complete && !one.After.namesRole() {
				one.After.Role = unknown
			}
			fact.Add(rd.Found, one)
		}
	}
}
