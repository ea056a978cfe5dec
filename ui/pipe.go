package ui

import (
	"errors"
	"runtime"
	"syscall"
)

// isClosedPipe reports whether the reader of the output has left, as head does. On Unix the signal
// usually ends the process first.
func isClosedPipe(err error) bool {
	const windowsBrokenPipe, windowsNoData = syscall.Errno(109), syscall.Errno(232)
	return errors.Is(err, syscall.EPIPE) ||
		runtime.GOOS == "windows" && (errors.Is(err, windowsBrokenPipe) || errors.Is(err, windowsNoData))
}
