package rules

import (
	"path"
	"slices"
)

// Target is a path that a call touches: as named, then as links lead on, its real path last.
type Target []string

// TargetAt follows the links of an absolute path.
func (p *Policy) TargetAt(absolute string) Target {
	return append(Target{absolute}, p.setup.Place.Files.Links(absolute)...)
}

// Named returns the path as the call names it.
func (t Target) Named() string { return t[0] }

// Real returns where its links end.
func (t Target) Real() string { return t[len(t)-1] }

// All reports whether every spelling passes a test.
func (t Target) All(test func(string) bool) bool {
	return !slices.ContainsFunc(t, func(name string) bool { return !test(name) })
}

// IsLink reports whether a target is itself a link, rather than a file in a linked folder.
func (p *Policy) IsLink(t Target) bool {
	folder, name := path.Split(t.Named())
	return len(t) > 1 && t.Real() != path.Join(p.TargetAt(path.Clean(folder)).Real(), name)
}
