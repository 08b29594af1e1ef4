package iam

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/iam/authz"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// renderDocument gives the JSON of an aws_iam_policy_document that is not read until the apply, with holes for the
// parts that stay unknown.
func renderDocument(s reading.Side) val.Value {
	own, stale := ownStatements(s)
	sources, overrides := s.Value("source_policy_documents"), s.Value("override_policy_documents")
	if slices.ContainsFunc([]val.Value{own, sources, overrides}, func(list val.Value) bool {
		return list.Unknown == true
	}) {
		return val.Value{}
	}
	var statements []val.Value
	merge := func(next val.Value) {
		sid := next.Get("Sid").Text()
		statements = append(slices.DeleteFunc(statements, func(earlier val.Value) bool {
			return sid != "" && earlier.Get("Sid").Text() == sid
		}), next)
	}
	for _, document := range sources.Items() {
		for _, statement := range authz.Statements(document.Document()) {
			merge(statement)
		}
	}
	for _, block := range own.Items() {
		merge(renderStatement(block))
	}
	for _, document := range overrides.Items() {
		for _, statement := range authz.Statements(document.Document()) {
			merge(statement)
		}
	}
	text, _ := json.Marshal(map[string]any{
		"Version": "2012-10-17", "Statement": val.List(statements).Outlined(),
	}) // it came from JSON
	for _, url := range stale {
		text = bytes.ReplaceAll(text, []byte(url), []byte(val.Hole))
	}
	rendered := val.String(string(text))
	rendered.Sensitive, rendered.Assumes = own.Secret() || sources.Secret() || overrides.Secret(), own.Assumes
	return rendered
}

func renderStatement(block val.Value) val.Value {
	statement := map[string]val.Value{"Effect": {Data: "Allow"}}
	for argument, element := range map[string]string{
		"sid": "Sid", "effect": "Effect", "actions": "Action", "not_actions": "NotAction", "resources": "Resource",
		"not_resources": "NotResource",
	} {
		if value := block.Get(argument); value.Set() {
			statement[element] = value
		}
	}
	for argument, element := range map[string]string{"principals": "Principal", "not_principals": "NotPrincipal"} {
		if blocks := block.Get(argument); !isEmpty(blocks) {
			statement[element] = grouped(blocks, "type", func(blocks val.Value) val.Value {
				return pooled(blocks, "identifiers")
			})
		}
	}
	if blocks := block.Get("condition"); !isEmpty(blocks) {
		statement["Condition"] = grouped(blocks, "test", func(blocks val.Value) val.Value {
			return grouped(blocks, "variable", func(blocks val.Value) val.Value { return pooled(blocks, "values") })
		})
	}
	return val.Object(statement)
}

func isEmpty(list val.Value) bool { return list.Known() && len(list.Items()) == 0 }

// grouped makes an object of a list of blocks, with a member for each value of one of their arguments.
func grouped(blocks val.Value, argument string, member func(val.Value) val.Value) val.Value {
	if blocks.Unknown == true {
		return blocks
	}
	groups, members := map[string][]val.Value{}, map[string]val.Value{}
	for _, block := range blocks.Items() {
		key := block.Get(argument).Outline()
		groups[key] = append(groups[key], block)
	}
	for key, group := range groups {
		members[key] = member(val.List(group))
	}
	return val.Object(members)
}

// pooled joins the lists that several blocks have under one name.
func pooled(blocks val.Value, argument string) val.Value {
	var items []val.Value
	for _, block := range blocks.Items() {
		if list := block.Get(argument); list.Unknown == true {
			items = append(items, list)
		} else {
			items = append(items, list.Items()...)
		}
	}
	return val.List(items)
}
