package redact

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/support/iamarn"
	"github.com/eksgate/eksgate/internal/support/reserved"
)

var (
	// vocabulary is what EKS and Kubernetes define. It reveals no more than an access level does.
	vocabulary = regexp.MustCompile(
		`^(|system:(masters|nodes|bootstrappers|node-proxier|node:\{\{\w+\}\})|eks:kube-proxy-windows|` +
			`cluster|namespace|cluster-admin|unknown|STANDARD|EC2(_LINUX|_WINDOWS)?|` +
			`(FARGATE|HYBRID|HYPERPOD)_LINUX|0\.0\.0\.0/0|` +
			`(arn:[\w-]+:(eks|iam)::aws:[\w/-]+/)?Amazon\w+)$`)
	urlScheme = regexp.MustCompile(`^https?://`)
)

// Aliases gives each sensitive string of a model a stand-in, such as (sensitive-1), that can be shown in its place.
type Aliases struct {
	// whole maps the strings of the model. words adds the parts and spellings that a message may have of them.
	whole  map[string]string
	words  func() *glossary
	hidden map[string]bool
}

// Aliases numbers the sensitive strings of a model, and flags the principals and rights in it that hold one.
func (r *Redactor) Aliases(facts *eks.Model) *Aliases {
	a := &Aliases{whole: map[string]string{}, hidden: maps.Clone(r.hidden())}
	for _, c := range facts.Clusters {
		for _, p := range c.Principals {
			if r.hidesPrincipal(p.ARN) {
				a.hidden[p.ARN] = true // the account may spell it with a path that the plan left out
			}
		}
	}
	parts := map[string]string{}
	for n, text := range slices.Sorted(maps.Keys(a.hidden)) {
		alias := fmt.Sprintf("(sensitive-%d)", n+1)
		switch parsed := iamarn.Parse(text); parsed.Kind {
		case iamarn.Role, iamarn.User:
			parts[parsed.Name] = alias
			parsed.Account, parsed.Path, parsed.Name = iamarn.AnyAccount, "/", alias
			a.whole[text], a.whole[iamarn.Short(text)] = parsed.String(), iamarn.Short(parsed.String())
			parts[iamarn.Identity(text)] = parsed.String()
		case iamarn.Session:
			parts[parsed.Name] = alias
			a.whole[text], a.whole[iamarn.Short(text)] = alias, "assumed-role/"+alias
		default:
			// The part of a value that EKS checks is kept.
			a.whole[text] = reserved.Prefix(text) + urlScheme.FindString(text) + alias
			if strings.Contains(text, ":policy/") {
				a.whole[path.Base(text)] = alias
			}
		}
		for _, kind := range []string{"group ", "user "} { // as a right's via has them
			a.whole[kind+text] = kind + a.whole[text]
		}
	}
	for _, c := range facts.Clusters {
		if alias, ok := a.whole[c.Name]; ok {
			a.whole[c.ID] = strings.TrimSuffix(c.ID, c.Name) + alias
		}
	}
	a.flag(facts)
	a.addDefaultUsernames(facts)
	a.words = sync.OnceValue(func() *glossary {
		for text, alias := range a.whole {
			for _, spelling := range append(spellings(text), text) {
				parts[spelling] = alias
			}
		}
		return newGlossary(parts, addressesIn(facts))
	})
	return a
}

// addDefaultUsernames covers the username that EKS makes of a hidden role's name, and that Terraform does not mark.
func (a *Aliases) addDefaultUsernames(facts *eks.Model) {
	for _, c := range facts.Clusters {
		for _, p := range c.Principals {
			if !p.Sensitive {
				continue
			}
			own, shown := iamarn.Parse(p.ARN), iamarn.Parse(a.Name(p.ARN))
			username := func(role iamarn.ARN) string {
				return "arn:" + own.Partition + ":sts::" + role.Account + ":assumed-role/" + role.Name +
					"/{{SessionName}}"
			}
			a.whole[username(own)] = cmp.Or(a.whole[username(own)], username(shown))
		}
	}
}

func (a *Aliases) flag(facts *eks.Model) {
	isHidden := func(text string) bool { return a.Name(text) != text }
	flagRights := func(both ...*eks.Rights) {
		for _, rights := range both {
			rights.Sensitive = isHidden(rights.Username) || slices.ContainsFunc(rights.Groups, isHidden)
		}
	}
	for _, c := range facts.Clusters {
		for i := range c.Principals {
			p := &c.Principals[i]
			p.Sensitive = isHidden(p.ARN)
			flagRights(&p.Before.Rights, &p.After.Rights)
			for j := range p.Grants {
				flagRights(&p.Grants[j].Before.Rights, &p.Grants[j].After.Rights)
			}
		}
	}
}

// Any reports whether the model has a sensitive string at all.
func (a *Aliases) Any() bool { return len(a.hidden) > 0 }

// Model returns a model as it may be shown. The one that is given stays as it is.
func (a *Aliases) Model(facts *eks.Model) *eks.Model {
	if !a.Any() {
		return facts
	}
	shown := *facts
	eachString(reflect.ValueOf(&shown).Elem(), "", func(_ string, value reflect.Value) {
		value.SetString(a.Name(value.String()))
	})
	for i, c := range facts.Clusters {
		for j, p := range c.Principals {
			if a.hidden[p.ARN] && p.Account != c.Account {
				shown.Clusters[i].Principals[j].Account = iamarn.AnyAccount
			}
		}
	}
	return &shown
}

// Name returns a string of the model as it may be shown.
func (a *Aliases) Name(text string) string { return cmp.Or(a.whole[text], text) }

// Text puts the aliases into a text that was written about the real model.
func (a *Aliases) Text(text string) string {
	if !a.Any() {
		return text
	}
	return a.words().replace(text)
}

func addressesIn(facts *eks.Model) []string {
	addresses, copied := map[string]bool{}, *facts
	eachString(reflect.ValueOf(&copied).Elem(), "", func(field string, value reflect.Value) {
		if field == "Address" {
			addresses[value.String()] = true
		}
	})
	return slices.Collect(maps.Keys(addresses))
}

// eachString visits the strings within a value, each with the name of its field. It copies every slice on the way, so
// that setting a string leaves other holders of the slice alone. Named string types are enumerations, and are skipped.
func eachString(value reflect.Value, name string, visit func(field string, value reflect.Value)) {
	switch value.Kind() {
	case reflect.String:
		if value.Type() == reflect.TypeFor[string]() {
			visit(name, value)
		}
	case reflect.Slice:
		value.Set(reflect.AppendSlice(reflect.Zero(value.Type()), value))
		for i := range value.Len() {
			eachString(value.Index(i), name, visit)
		}
	case reflect.Struct:
		for field, inner := range value.Fields() {
			if field.IsExported() && field.Tag.Get("json") != "-" {
				eachString(inner, field.Name, visit)
			}
		}
	}
}

// HoldsAlias reports whether a text that a rule wrote, and that so has no flags, has an alias in it.
func HoldsAlias(text string) bool { return strings.Contains(text, "(sensitive-") }
