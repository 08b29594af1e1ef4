package redact

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/iamarn"
	"github.com/eksgate/eksgate/internal/reserved"
)

var (
	// vocabulary is what EKS and Kubernetes define. It reveals no more than an access level does.
	vocabulary = regexp.MustCompile(`^(|system:(masters|nodes|bootstrappers|node-proxier|node:\{\{\w+\}\})|eks:kube-proxy-windows|` +
		`cluster|namespace|cluster-admin|unknown|STANDARD|EC2(_LINUX|_WINDOWS)?|(FARGATE|HYBRID|HYPERPOD)_LINUX|0\.0\.0\.0/0|` +
		`(arn:[\w-]+:(eks|iam)::aws:[\w/-]+/)?Amazon\w+)$`)
	urlScheme = regexp.MustCompile(`^https?://`)
)

// Model gives each sensitive string an alias. That comes after the joins, which need the real ones, and before
// anything is judged.
func (r *Redactor) Model(facts *eks.Model) {
	hidden := maps.Clone(r.hidden())
	for _, c := range facts.Clusters {
		for _, p := range c.Principals {
			if r.hidesPrincipal(p.ARN) {
				hidden[p.ARN] = true // the account may spell it with a path that the plan left out
			}
		}
	}
	if len(hidden) == 0 {
		return
	}
	aliases := map[string]string{}
	for n, text := range slices.Sorted(maps.Keys(hidden)) {
		alias := fmt.Sprintf("(sensitive-%d)", n+1)
		switch parsed := iamarn.Parse(text); parsed.Kind {
		case iamarn.Role, iamarn.User:
			parsed.Account, parsed.Path, parsed.Name = iamarn.AnyAccount, "/", alias
			aliases[text], aliases[iamarn.Short(text)] = parsed.String(), iamarn.Short(parsed.String())
		case iamarn.Session:
			aliases[text], aliases[iamarn.Short(text)] = alias, "assumed-role/"+alias
		default:
			// The part of a value that EKS checks is kept.
			aliases[text] = reserved.Prefix(text) + urlScheme.FindString(text) + alias
		}
		for _, kind := range []string{"group ", "user "} { // as a right's via has them
			aliases[kind+text] = kind + aliases[text]
		}
	}
	for i := range facts.Clusters {
		c := &facts.Clusters[i]
		if alias, ok := aliases[c.Name]; ok {
			aliases[c.ID] = c.ID[:len(c.ID)-len(c.Name)] + alias
		}
		for j := range c.Principals {
			if p := &c.Principals[j]; hidden[p.ARN] && p.Account != c.Account {
				p.Account = iamarn.AnyAccount
			}
		}
	}
	replaceStrings(reflect.ValueOf(facts).Elem(), aliases)
}

// replaceStrings leaves named string types alone: they hold the words of an enumeration.
func replaceStrings(value reflect.Value, aliases map[string]string) {
	switch value.Kind() {
	case reflect.String:
		if alias, ok := aliases[value.String()]; ok && value.Type() == reflect.TypeFor[string]() {
			value.SetString(alias)
		}
	case reflect.Slice:
		// Slices are shared with the inventories, which a second model may be built from.
		value.Set(reflect.AppendSlice(reflect.Zero(value.Type()), value))
		for i := range value.Len() {
			replaceStrings(value.Index(i), aliases)
		}
	case reflect.Struct:
		for field, inner := range value.Fields() {
			if field.IsExported() && field.Tag.Get("json") != "-" {
				replaceStrings(inner, aliases)
			}
		}
	}
}

// IsAlias reports whether a string of the model stands in for a sensitive one.
func IsAlias(text string) bool { return strings.Contains(text, "(sensitive-") }
