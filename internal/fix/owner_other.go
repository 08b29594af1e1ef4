//go:build !unix

package fix

import "os"

// keepOwner does nothing where a new file takes its rights from its folder.
func keepOwner(*os.File, os.FileInfo) {}
