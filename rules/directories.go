package rules

import (
	"slices"
	"strings"

	"gatewalk/rules/pattern"
)

// Directory is a working directory: a folder that the client reads without asking.
type Directory struct {
	Path   string // Absolute, in POSIX form.
	Origin string // "start folder", "--add-dir" or "additionalDirectories".
	At     Position

	real      string
	committed bool // It comes from the project's settings, which cannot widen a block.
}

// Directories lists the working directories, the start folder first. As in the client, an added
// one counts only if it exists.
func (p *Policy) Directories() []Directory { return p.dirs }

func (p *Policy) workingDirectories() []Directory {
	dirs := []Directory{{Path: p.setup.Place.Dir, Origin: "start folder"}}
	add := func(dir Directory) {
		if p.setup.Place.Files.Kind(dir.Path) == Folder {
			dirs = append(dirs, dir)
		}
	}
	for _, dir := range p.setup.Launch.AddDirs {
		add(Directory{Path: p.setup.Place.Abs(dir), Origin: "--add-dir"})
	}
	for _, value := range p.Values(KeyDirectories) {
		if !strings.HasPrefix(value.Text, "//") { // The rules' way to write an absolute path grants nothing here.
			add(Directory{Path: p.setup.Place.Abs(value.Text), Origin: "additionalDirectories", At: value.At, committed: value.Source.Scope == Project})
		}
	}
	for i := range dirs {
		dirs[i].real = p.targetAt(dirs[i].Path).real()
	}
	return dirs
}

func (d Directory) holds(absolute string) bool {
	_, named := pattern.Under(absolute, d.Path)
	_, resolved := pattern.Under(absolute, d.real)
	return named || resolved
}

// inWorkingDirectories reports whether a target lies in the working directories, both as it is
// named and where its links end.
func (p *Policy) inWorkingDirectories(t target) bool {
	return p.isWorking(t.named()) && p.isWorking(t.real())
}

func (p *Policy) isWorking(absolute string) bool {
	return slices.ContainsFunc(p.dirs, func(dir Directory) bool { return dir.holds(absolute) })
}

// outsideClause says where a target outside the working directories lies.
func (p *Policy) outsideClause(t target) string {
	clause := p.setup.Place.Short(t.named())
	if p.isWorking(t.named()) && len(t) > 1 {
		clause += " leads by a link to " + p.setup.Place.Short(t.real()) + ", which"
	}
	return clause + " is outside the working directories"
}

// blockedOutside returns the refusal of a target that KeyBlockReads or KeyBlockWrites, or else
// --restricted, keeps the tools from.
func (p *Policy) blockedOutside(t target, key Key) (finding, bool) {
	value, blocks := p.anyIs(key, "true")
	if !blocks && !p.setup.Launch.Restricted || t.all(func(name string) bool {
		return slices.ContainsFunc(p.dirs, func(dir Directory) bool { return !dir.committed && dir.holds(name) })
	}) {
		return finding{}, false
	}
	by := "--restricted"
	if blocks {
		by = string(key) + " at " + p.Where(value.At)
	}
	return finding{
		gate: SafetyGate, verdict: Deny, cause: OutsideBlock, resists: resistsAll, path: t.named(),
		why: p.outsideClause(t) + ", which " + by + " forbids.",
	}, true
}
