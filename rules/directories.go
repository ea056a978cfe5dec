package rules

import "slices"

// Directory is a working directory: a folder that the client reads without asking.
type Directory struct {
	Path   string // Absolute, in POSIX form.
	Origin string // "start folder", "--add-dir" or "additionalDirectories".
	At     Position

	real string
}

// Directories lists the working directories, the start folder first.
func (p *Policy) Directories() []Directory { return p.dirs }

func (p *Policy) workingDirectories() []Directory {
	dirs := []Directory{{Path: p.Place.Dir, Origin: "start folder"}}
	for _, dir := range p.Launch.AddDirs {
		dirs = append(dirs, Directory{Path: p.Place.Abs(dir), Origin: "--add-dir"})
	}
	for _, value := range p.Values(KeyDirectories) {
		dirs = append(dirs, Directory{Path: p.Place.Abs(value.Text), Origin: "additionalDirectories", At: value.At})
	}
	for i := range dirs {
		dirs[i].real = p.targetAt(dirs[i].Path).real()
	}
	return dirs
}

// inWorkingDirectories reports whether every spelling of a target lies in a working directory.
func (p *Policy) inWorkingDirectories(t target) bool {
	return !slices.ContainsFunc(t, func(spelling string) bool { return !p.isWorking(spelling) })
}

func (p *Policy) isWorking(absolute string) bool {
	return slices.ContainsFunc(p.dirs, func(dir Directory) bool {
		_, named := under(absolute, dir.Path)
		_, real := under(absolute, dir.real)
		return named || real
	})
}

// outsideClause says where a target outside the working directories lies.
func (p *Policy) outsideClause(t target) string {
	clause := p.Place.Short(t.named())
	if p.isWorking(t.named()) {
		clause += " is a link to " + p.Place.Short(t.real()) + ", which"
	}
	return clause + " is outside the working directories"
}
