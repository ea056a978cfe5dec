//go:build unix

package settings

import (
	"os"
	"syscall"
)

const onlyFolders = syscall.O_DIRECTORY

// openAtOnce opens a path for reading, without waiting if it has just become a pipe. os.OpenFile
// would also start the runtime's poller, which is of no use for a file.
func openAtOnce(name string, flags int) (*os.File, error) {
	fd, err := syscall.Open(name, syscall.O_RDONLY|syscall.O_CLOEXEC|syscall.O_NONBLOCK|flags, 0)
	if err == syscall.EINTR { // As a network disk may answer.
		return openAtOnce(name, flags)
	}
	if err != nil {
		return nil, &os.PathError{Op: "open", Path: name, Err: err}
	}
	_ = syscall.SetNonblock(fd, false)
	return os.NewFile(uintptr(fd), name), nil
}

// belongsToAnother reports whether a path exists and has another owner than the user.
func belongsToAnother(name string) bool {
	var status syscall.Stat_t
	return syscall.Lstat(name, &status) == nil && int(status.Uid) != os.Geteuid()
}

func policyRegistry() func(hive string) (string, error) { return nil }
