package rules

import (
	"path"
	"slices"
)

// Target is a path that a call touches: as named, then as links lead on, its real path last.
type Target []string

// TargetAt follows the links of an absolute path, and Windows' other names for it.
func (p *Policy) TargetAt(absolute string) Target {
	t := Target{absolute}
	if alias := p.setup.Place.alias(absolute); alias != absolute {
		t = append(t, alias)
	}
	return append(t, p.setup.Place.Files.Links(t.Real())...)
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
	if len(t) == 1 {
		return false
	}
	folder, name := path.Split(p.setup.Place.alias(t.Named()))
	return t.Real() != path.Join(p.TargetAt(path.Clean(folder)).Real(), name)
}

// Loops reports whether a target's links lead on without end.
func (p *Policy) Loops(t Target) bool {
	return len(t) > 1 && len(p.setup.Place.Files.Links(t.Real())) > 0
}
