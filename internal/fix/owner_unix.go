//go:build unix

package fix

import (
	"os"
	"syscall"
)

// keepOwner gives a file the group and the owner of another, as far as the user may: only root can give a file away.
func keepOwner(file *os.File, original os.FileInfo) {
	const unchanged = -1
	stat := original.Sys().(*syscall.Stat_t)
	_, _ = file.Chown(unchanged, int(stat.Gid)), file.Chown(int(stat.Uid), unchanged)
}
