package edit_test

import (
	"bytes"
	"encoding/binary"
	"testing"

	"golang.org/x/sys/unix"

	"gatewalk/rules"
)

// letsIn is an ACL, as the kernel stores it, that lets one more user read and write, and not the group.
func letsIn(user uint32) []byte {
	const nobody = 1<<32 - 1
	return must(binary.Append([]byte{2, 0, 0, 0}, binary.LittleEndian, []struct {
		Tag, Rights uint16
		ID          uint32
	}{{0x01, 6, nobody}, {0x02, 6, user}, {0x04, 0, nobody}, {0x10, 6, nobody}, {0x20, 0, nobody}}))
}

func TestApplyKeepsAccessListsAndAttributes(t *testing.T) {
	const access = "system.posix_acl_access"
	m := newMachine(t)
	m.write("shop/.claude/settings.json", plain)
	m.write("shop/.claude/settings.local.json", plain)
	project, local := m.path("shop/.claude/settings.json"), m.path("shop/.claude/settings.local.json")
	kept := map[string][]byte{access: letsIn(1234), "user.note": []byte("mine")}
	for name, value := range kept {
		if err := unix.Setxattr(project, name, value, 0); err != nil {
			t.Skipf("this disk has no %s: %v", name, err)
		}
	}
	m.ok(unix.Setxattr(m.path("shop/.claude"), "system.posix_acl_default", letsIn(4321), 0))
	must(m.plan(rules.Project, rules.Local).Apply())

	buffer := make([]byte, 100)
	for name, want := range kept {
		if size, err := unix.Getxattr(project, name, buffer); err != nil || !bytes.Equal(buffer[:size], want) {
			t.Errorf("%s is gone or changed: %v", name, err)
		}
	}
	if _, err := unix.Getxattr(local, access, buffer); err == nil {
		t.Error("a file without an ACL took its folder's")
	}
}
