//go:build !unix

package edit

import "io/fs"

// keepOwner has nothing to do where a new file takes its access rights from its folder.
func keepOwner(string, fs.FileInfo) error { return nil }
