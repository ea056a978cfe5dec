package settings

import (
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"gatewalk/rules"
	"gatewalk/rules/pattern"
)

// Tree is a checkout, and how it differs from a revision. Its paths are absolute and in POSIX form.
type Tree struct {
	Root    string
	Commit  string                  // The revision's full name; empty in a repository that has no commit yet.
	Files   []string                // All that git tracks or would add, or that is gone since the revision. Sorted.
	Changes map[string]*ChangedFile // By path.

	host    Host
	folders map[string][]string // For each folder of the revision, its entries that lead to a change.
	texts   sync.Map            // The content of the revision's files, by id, as far as it was needed.
}

// ChangedFile is a file that came, went, or changed in its mode or in more than its line endings.
type ChangedFile struct {
	was, is blob // One has no mode where there is no such file.
	read    atomic.Bool
}

// IsGone reports whether the file was removed.
func (c *ChangedFile) IsGone() bool { return c.is.mode == "" }

// IsFile reports whether it is now a regular file.
func (c *ChangedFile) IsFile() bool { return c.is.mode == plainMode || c.is.mode == programMode }

// HasOtherMode reports whether more than its content changed, as when it loses its execute bit.
func (c *ChangedFile) HasOtherMode() bool { return c.was.mode != c.is.mode }

func (c *ChangedFile) isSubmodule() bool {
	return c.was.mode == submoduleMode || c.is.mode == submoduleMode
}

// WasRead reports whether anything that was loaded from the tree has read it, or looked into it.
func (c *ChangedFile) WasRead() bool { return c.read.Load() }

// ReadTree asks git what has changed since a revision, in the checkout that holds the start folder.
func ReadTree(host Host, revision string) (_ *Tree, err error) {
	t := &Tree{host: host, Root: host.root(), Changes: map[string]*ChangedFile{}, folders: map[string][]string{}}
	if t.Root == "" {
		return nil, errors.New("there is no revision to compare with: " + host.Dir + " is not in a git repository")
	}
	if t.Commit, err = host.commit(t.Root, revision); err != nil && (revision != "HEAD" || !host.isUnborn(t.Root)) {
		return nil, err
	}
	var listing sync.WaitGroup
	var tracked, untracked []string
	var listErr error
	listing.Go(func() { tracked, untracked, listErr = host.listFiles(t.Root) })
	changes, err := host.changes(t.Root, t.Commit)
	if listing.Wait(); cmp.Or(err, listErr) != nil {
		return nil, cmp.Or(err, listErr)
	}
	if t.Commit == "" {
		untracked = append(untracked, tracked...)
	}
	for _, name := range untracked {
		if !strings.HasSuffix("/"+name, "/"+localFile) || slices.Contains(tracked, name) { // Or else it is personal.
			changes[name] = cmp.Or(changes[name], &ChangedFile{})
			changes[name].is = blob{mode: plainMode}
		}
	}
	for name, c := range changes {
		t.add(path.Join(t.Root, name), c)
	}
	for _, name := range append(tracked, slices.Collect(maps.Keys(changes))...) {
		t.Files = append(t.Files, strings.TrimSuffix(t.Root, "/")+"/"+name)
	}
	slices.Sort(t.Files)
	t.Files = slices.Compact(t.Files)
	return t, nil
}

// add keeps a change, unless the file was only touched.
func (t *Tree) add(name string, c *ChangedFile) {
	if c.is.id == "" && !c.IsGone() && !c.isSubmodule() {
		_, text := t.host.disk.entry(name)
		if text != "" {
			c.is.mode = linkMode
		} else if !c.HasOtherMode() {
			content, _ := t.host.disk.read(name, MaxFileSize) // One that cannot be read has changed.
			text = string(content)
		}
		// A checkout may change line ends, but a script no longer starts with them.
		isConverted := !strings.HasPrefix(text, "#!") && hasID(strings.ReplaceAll(text, "\r\n", "\n"), c.was.id)
		if !c.HasOtherMode() && (hasID(text, c.was.id) || isConverted) {
			return
		}
	}
	t.Changes[name] = c
	for ; c.was.mode != "" && name != t.Root; name = path.Dir(name) {
		t.folders[path.Dir(name)] = append(t.folders[path.Dir(name)], path.Base(name))
	}
}

// hasID reports whether git gives a text this name.
func hasID(text, id string) bool {
	object := fmt.Appendf(nil, "blob %d\x00%s", len(text), text)
	if len(id) == 2*sha256.Size {
		return id == fmt.Sprintf("%x", sha256.Sum256(object))
	}
	return id == fmt.Sprintf("%x", sha1.Sum(object))
}

// Has reports whether a path is among the files.
func (t *Tree) Has(name string) bool {
	_, found := slices.BinarySearch(t.Files, name)
	return found
}

// Text returns a file as it is now, or "" if it cannot be read.
func (t *Tree) Text(name string) string {
	content, _ := t.host.disk.read(name, MaxFileSize)
	return Text(content)
}

// OldText returns a file as it is in the revision, or "" if it is not there or cannot be read.
func (t *Tree) OldText(name string) string {
	if t.Changes[name] == nil {
		return t.Text(name)
	}
	content, _ := t.committed(name)
	return Text(content)
}

func (t *Tree) committed(name string) ([]byte, error) {
	err := t.Fetch(name)
	if content, known := t.texts.Load(t.Changes[name].was.id); known {
		return content.([]byte), nil
	}
	return nil, cmp.Or(err, errors.New("git does not have its content, or that is too large"))
}

// Fetch takes some changed files from the revision at once. Any other costs a run of git as it is read.
func (t *Tree) Fetch(names ...string) error {
	var ids []string
	for _, name := range names {
		if c := t.Changes[name]; c != nil && c.was.id != "" && !c.isSubmodule() {
			if _, known := t.texts.Load(c.was.id); !known {
				ids = append(ids, c.was.id)
			}
		}
	}
	contents, err := t.host.contents(t.Root, ids)
	for id, content := range contents {
		t.texts.Store(id, content)
	}
	return err
}

// Mentioning lists the files that hold one of some words.
func (t *Tree) Mentioning(words []string) ([]string, error) { return t.host.search(t.Root, words) }

// Hidden says why there is no telling what a change brings, as a clause, or returns "".
func (t *Tree) Hidden(name string) string {
	kind, _ := t.host.disk.entry(name)
	switch c := t.Changes[name]; {
	case c.isSubmodule():
		return "it is a submodule, whose files are not compared"
	case c.is.mode == linkMode && !pattern.IsUnder(realPath(t.host.disk.entry, name), t.Root):
		return "it is a link that leads out of the repository"
	case !c.IsGone() && kind == rules.NoFile:
		return "it is not checked out"
	}
	return ""
}

// changeAbove returns the nearest change of a folder that holds a path, or nil.
func (t *Tree) changeAbove(name string) *ChangedFile {
	for ; len(name) > len(t.Root); name = name[:strings.LastIndexByte(name, '/')] {
		if c := t.Changes[name[:strings.LastIndexByte(name, '/')]]; c != nil {
			return c
		}
	}
	return nil
}

// version is the disk as it is now or, with all changes taken back, as it was in the revision. It
// notes which changes are read. A submodule is the same in both.
type version struct {
	*Tree
	isOld bool
}

// isReplaced reports whether the disk has no say about a path.
func (v version) isReplaced(name string) bool {
	c := cmp.Or(v.Changes[name], v.changeAbove(name))
	return v.isOld && c != nil && (!c.isSubmodule() || c.HasOtherMode())
}

func (v version) onDisk(name string) (string, bool) { return v.host.disk.onDisk(name) }

func (v version) entry(name string) (rules.FileKind, string) {
	if above := v.changeAbove(name); above != nil {
		above.read.Store(true)
	}
	switch c := v.Changes[name]; {
	case v.isOld && v.folders[name] != nil:
		return rules.Folder, ""
	case !v.isReplaced(name):
		return v.host.disk.entry(name)
	case c == nil || c.was.mode == "" || c.was.mode == submoduleMode:
		return rules.NoFile, ""
	case c.was.mode == linkMode:
		target, _ := v.committed(name) // Without a target, it is a file that cannot be read.
		return rules.PlainFile, string(target)
	}
	return rules.PlainFile, ""
}

func (v version) read(name string, limit int64) ([]byte, error) {
	markAndLook := func(name string) (rules.FileKind, string) {
		if c := v.Changes[name]; c != nil {
			c.read.Store(true)
		}
		return v.entry(name)
	}
	if name = realPath(markAndLook, name); !v.isReplaced(name) {
		return v.host.disk.read(name, limit)
	}
	if kind, _ := v.entry(name); kind != rules.PlainFile {
		return nil, fs.ErrNotExist
	}
	content, err := v.committed(name)
	if int64(len(content)) > limit {
		return nil, tooLarge(name, limit)
	}
	return content, err
}

func (v version) list(dir string) []string {
	if dir = realPath(v.entry, dir); !v.isOld {
		return v.host.disk.list(dir)
	}
	names := slices.DeleteFunc(v.host.disk.list(dir), func(name string) bool { return v.isReplaced(path.Join(dir, name)) })
	names = append(names, v.folders[dir]...)
	slices.Sort(names)
	return slices.Compact(names)
}
