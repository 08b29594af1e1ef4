package policy

import (
	"slices"
	"sync"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
)

// Deadline bounds the evaluation of the user's policies on one plan, and each of their tests.
const Deadline = 30 * time.Second

// isForbidden reports whether a built-in function can reach outside the evaluation. OPA marks all of those
// nondeterministic, json.match_schema included, which reads files. The clock is harmless.
func isForbidden(builtin *ast.Builtin) bool {
	return builtin.Nondeterministic && builtin.Name != ast.NowNanos.Name
}

// capabilities leaves policies no network, no environment and no files.
var capabilities = sync.OnceValue(func() *ast.Capabilities {
	allowed := ast.CapabilitiesForThisVersion()
	allowed.Builtins, allowed.AllowNet = slices.DeleteFunc(allowed.Builtins, isForbidden), []string{}
	return allowed
})
