package policy

import (
	"slices"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
)

// isForbidden reports whether a built-in function can reach outside the evaluation. OPA marks all of those
// nondeterministic, json.match_schema included, which reads files. The clock is harmless.
func isForbidden(builtin *ast.Builtin) bool {
	return builtin.Nondeterministic && builtin.Name != ast.NowNanos.Name
}

// Capabilities leaves policies no network, no environment and no files.
var Capabilities = sync.OnceValue(func() *ast.Capabilities {
	allowed := ast.CapabilitiesForThisVersion()
	allowed.Builtins, allowed.AllowNet = slices.DeleteFunc(allowed.Builtins, isForbidden), []string{}
	return allowed
})
