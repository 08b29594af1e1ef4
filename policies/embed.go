// Package policies holds the built-in rules: one folder each, with the rule, its tests and its page.
package policies

import "embed"

// FS holds the rules, their pages, what they share, and the table of known failures.
//
//go:embed */rule.rego */README.md lib/*.rego plan-failed/failures.yaml
var FS embed.FS

// Compiled holds the rules as OPA's compiler leaves them. It is generated, and only saves time.
//
//go:generate go test ../internal/policy -run TestCompiledForm -count=1 -update
//go:embed compiled.jsonl
var Compiled []byte
