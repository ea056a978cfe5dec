//go:build unix

package settings

import (
	"os"
	"syscall"
)

// onlyFolders keeps the listing of a pipe from waiting.
const onlyFolders = syscall.O_DIRECTORY | syscall.O_NONBLOCK

// belongsToAnother reports whether a path exists and has another owner than the user.
func belongsToAnother(name string) bool {
	var status syscall.Stat_t
	return syscall.Lstat(name, &status) == nil && int(status.Uid) != os.Geteuid()
}

func policyRegistry() func(hive string) (string, error) { return nil }
