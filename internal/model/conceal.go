package model

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/iam"
	"github.com/eksgate/eksgate/internal/inventory"
	"github.com/eksgate/eksgate/internal/reserved"
)

var (
	// vocabulary is what EKS and Kubernetes define. It reveals no more than an access level does.
	vocabulary = regexp.MustCompile(`^(|system:(masters|nodes|bootstrappers|node-proxier|node:\{\{\w+\}\})|eks:kube-proxy-windows|` +
		`cluster|namespace|cluster-admin|unknown|STANDARD|EC2(_LINUX|_WINDOWS)?|(FARGATE|HYBRID|HYPERPOD)_LINUX|0\.0\.0\.0/0|` +
		`(arn:[\w-]+:(eks|iam)::aws:[\w/-]+/)?Amazon\w+)$`)
	urlScheme = regexp.MustCompile(`^https?://`)
)

// conceal gives each sensitive string an alias, after the joins, which need the real ones, and before anything
// is judged. A string that some plan also has in the clear is no secret.
func conceal(eks *EKS, inventories []*inventory.Inventory) {
	hidden := map[string]bool{}
	for _, inv := range inventories {
		maps.Copy(hidden, inv.Hidden)
	}
	for _, inv := range inventories {
		maps.DeleteFunc(hidden, func(text string, _ bool) bool { return inv.Shown[text] || vocabulary.MatchString(text) })
	}
	if len(hidden) == 0 {
		return
	}
	aliases := map[string]string{}
	for n, text := range slices.Sorted(maps.Keys(hidden)) {
		alias := fmt.Sprintf("(sensitive-%d)", n+1)
		switch parsed := iam.Parse(text); parsed.Kind {
		case iam.Role, iam.User:
			parsed.Account, parsed.Path, parsed.Name = iam.AnyAccount, "/", alias
			aliases[text], aliases[iam.Short(text)] = parsed.String(), iam.Short(parsed.String())
		case iam.Session:
			aliases[text], aliases[iam.Short(text)] = alias, "assumed-role/"+alias
		default:
			// The part of a value that EKS checks is kept.
			aliases[text] = reserved.Prefix(text) + urlScheme.FindString(text) + alias
		}
	}
	for i := range eks.Clusters {
		c := &eks.Clusters[i]
		if alias, ok := aliases[c.Name]; ok {
			aliases[c.ID] = c.ID[:len(c.ID)-len(c.Name)] + alias
		}
		for j := range c.Principals {
			if p := &c.Principals[j]; hidden[p.ARN] && p.Account != c.Account {
				p.Account = iam.AnyAccount
			}
		}
	}
	replaceStrings(reflect.ValueOf(eks).Elem(), aliases)
}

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
			if field.IsExported() && field.Tag.Get("json") != "-" && field.Tag.Get("jsonschema") == "" {
				replaceStrings(inner, aliases)
			}
		}
	}
}

// IsAlias reports whether a string of the model stands in for a sensitive one.
func IsAlias(text string) bool { return strings.Contains(text, "(sensitive-") }
