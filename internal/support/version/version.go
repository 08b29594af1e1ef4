// Package version says which build this is.
package version

import (
	"runtime/debug"
)

// release is set by the release build's linker flags.
var release string

// String returns the release, or the module's version for a build by go install.
func String() string {
	if info, ok := debug.ReadBuildInfo(); release == "" && ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return release
}
