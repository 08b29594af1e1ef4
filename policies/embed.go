// Package policies holds the built-in rules. Each has a folder, FAMILY/RULE, with the rule, its tests and its page.
package policies

import (
	"embed"
)

// FS holds the rules, their pages, what they share, and the constraints. Beside each Rego file lies its compiled form,
// which is generated and only saves time.
//
//go:generate go test ../internal/policy/builtin -run TestCompiledFormsAreCurrent -count=1 -update
//go:generate go test ../internal/constraint -run IsCurrent -count=1 -update
//go:embed */*/rule.rego */*/*.compiled.jsonl */*/README.md lib constraints
var FS embed.FS
