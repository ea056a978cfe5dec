//go:build linux || darwin

package edit

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// accessList is the attribute that holds a file's ACL on Linux. Without it, the mode's group bits,
// which were the list's mask, would become the rights of the whole group.
const accessList = "system.posix_acl_access"

// systemsOwn are attributes that the system works out for each new file.
var systemsOwn = []string{"security.ima", "security.evm", "com.apple.provenance", "com.apple.macl"}

// keepAttributes gives a new file the extended attributes of an old one.
func keepAttributes(path, old string) error {
	list, err := sized(func(buffer []byte) (int, error) { return unix.Listxattr(old, buffer) })
	if errors.Is(err, errors.ErrUnsupported) {
		return nil // Its disk has none.
	} else if err != nil {
		return err
	}
	names := strings.Split(string(list), "\x00")
	for _, name := range names {
		if name == "" || slices.Contains(systemsOwn, name) {
			continue
		}
		value, err := attribute(old, name)
		if has, missing := attribute(path, name); err == nil && (missing != nil || !bytes.Equal(has, value)) {
			err = unix.Setxattr(path, name, value, 0)
		}
		if err != nil {
			return fmt.Errorf("its attribute %s: %w", name, err)
		}
	}
	if _, missing := attribute(path, accessList); missing == nil && !slices.Contains(names, accessList) {
		return unix.Removexattr(path, accessList) // The folder's default, which the old file did not have.
	}
	return nil
}

func attribute(path, name string) ([]byte, error) {
	return sized(func(buffer []byte) (int, error) { return unix.Getxattr(path, name, buffer) })
}

// sized makes a call that tells the size of its result when it is given no buffer.
func sized(call func(buffer []byte) (int, error)) ([]byte, error) {
	size, err := call(nil)
	if err != nil || size == 0 {
		return nil, err
	}
	buffer := make([]byte, size)
	size, err = call(buffer)
	return buffer[:max(size, 0)], err
}
