package sandbox

import (
	"path"
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/pattern"
)

// match is an entry that covers a path, and where it takes hold.
type match struct {
	*entry
	top string
}

// deepest returns the entry that takes hold nearest to a path. Its top is empty if none does.
func (b *Box) deepest(list []entry, target string, counts func(*entry) bool) (found match) {
	for i := range list {
		e := &list[i]
		if top := e.top(target); len(top) > len(found.top) && (!e.ifExists || b.exists(top)) && (counts == nil || counts(e)) {
			found = match{e, top}
		}
	}
	return found
}

func (b *Box) exists(name string) bool { return b.place.Files.Kind(name) != rules.NoFile }

// hiding returns what hides a path. The deeper entry wins, and at the same depth the one that opens.
func (b *Box) hiding(target string) match {
	hidden := b.deepest(b.hidden, target, nil)
	if hidden.top == "" || hidden.members["mode"] != "" { // Nothing opens an entry of credentials.files.
		return hidden
	}
	counts := func(e *entry) bool { return !e.scope.InRepository() || b.repositoryMayOpen(hidden.entry) }
	reopened, writable := b.deepest(b.reopened, target, counts), b.deepest(b.writable, target, counts)
	if max(len(reopened.top), len(writable.top)) >= len(hidden.top) {
		return match{}
	}
	return hidden
}

// repositoryMayOpen reports whether a repository's entry can open what another hides.
func (b *Box) repositoryMayOpen(hidden *entry) bool {
	administered := b.isRequired() ||
		slices.ContainsFunc(b.hidden, func(e entry) bool { return e.scope == rules.Managed || e.scope == rules.CLI })
	return hidden.scope.InRepository() || hidden.cause != Credentials && !administered
}

func (b *Box) judgePath(access Access) Answer {
	target := b.resolve(access.Target)
	if access.Action == Replace { // That changes a link, and not where it leads.
		target = path.Join(b.resolve(path.Dir(access.Target)), path.Base(access.Target))
	}
	if hidden := b.hiding(target); hidden.top != "" {
		return b.whileHidden(access, target, hidden)
	}
	switch access.Action {
	case Look, Read:
		return Answer{Access: access}
	case Scan:
		return b.judgeBelow(access, target)
	case Sweep:
		return b.judgeSweep(access)
	default:
		return b.judgeWrite(access, target)
	}
}

// Closes reports whether commands can read, or write, nothing at or below a path. Public keys do not count,
// and neither does a masked copy.
func (b *Box) Closes(action Action, absolute string) bool {
	if action == Read && b.deepest(b.masked, b.resolve(absolute), nil).top != "" {
		return true
	}
	opens := func(e entry) bool {
		isInside := e.key != "" && pattern.IsUnder(e.base, b.resolve(absolute))
		return isInside && (e.glob != nil || b.Judge(Access{action, e.base}).Effect == Passes)
	}
	return b.Judge(Access{action, absolute}).Effect != Passes && !slices.ContainsFunc(b.writable, opens) &&
		(action != Read || !slices.ContainsFunc(b.reopened, opens))
}

// PartialMask names the entry that masks only what a pattern finds in a file, and so may leave it readable; or "".
func (b *Box) PartialMask(absolute string) string {
	m := b.deepest(b.masked, b.resolve(absolute), nil)
	if m.top == "" || m.members["extract"]+m.members["decode"] == "" {
		return ""
	}
	return m.name
}

// whileHidden judges an access at or in a hidden path. On Linux, an empty folder or a device stands in for it.
func (b *Box) whileHidden(access Access, target string, hidden match) Answer {
	answer := b.closedBy(access, hidden, "hides "+b.place.Short(hidden.top))
	isFolder, isTop := b.place.Files.Kind(hidden.top) == rules.Folder, target == hidden.top
	writes := access.Action == Write || access.Action == Replace && !b.exists(target)
	makesFile := writes && path.Dir(target) == hidden.top
	isScratch := hidden.cause != Credentials && (makesFile || access.Action == Create || access.Action == Cache)
	switch {
	case access.Action.Kind() == "write" && (!b.linux || !b.exists(hidden.top)): // Nothing stands in for it.
		if access.Action == Replace {
			access.Action = Write
		}
		return b.judgeWrite(access, target)
	case !b.linux:
	case isTop && (access.Action == Look || isFolder && access.Action != Replace), isFolder && isScratch:
		answer.Effect = Masks
		answer.Why += " It looks empty, and what is written there is lost."
	}
	return answer
}

// closedBy is the refusal that an entry causes. does says what the sandbox does to the path.
func (b *Box) closedBy(access Access, m match, does string) Answer {
	answer := Answer{Access: access, Effect: Refuses, Cause: m.cause, At: m.at, Why: "The sandbox " + does}
	switch m.cause {
	case Credentials:
		answer.Why += " by default, as a store of credentials."
	case BuiltIn:
		answer.Why += ", whatever the settings list."
	default:
		answer.Why += ", because of " + m.name + "."
	}
	if m.key == keyAsk {
		answer.Why += " Once the command has failed, the client may ask to open it."
	}
	return answer
}

func (b *Box) judgeWrite(access Access, target string) Answer {
	exists := b.exists(target)
	if access.Action == Create && exists {
		return Answer{Access: access}
	}
	changed := target
	if access.Action == Replace {
		changed = path.Dir(target)
	}
	closed := b.deepest(b.readOnly, target, nil)
	mayBePlaceholder := closed.top != "" && closed.cause == BuiltIn
	if access.Action == Replace && !exists && !mayBePlaceholder { // There is nothing to remove.
		return Answer{Access: access}
	}
	if closed.top != "" {
		return b.closedBy(access, closed, "keeps "+b.place.Short(closed.top)+" read-only")
	}
	if b.deepest(b.writable, changed, nil).top != "" {
		if access.Action == Replace {
			return b.judgeBelow(access, target)
		}
		return Answer{Access: access}
	}
	answer := Answer{Access: access, Effect: Refuses, Cause: Unlisted}
	answer.Why = "The sandbox keeps " + b.place.Short(target) + " read-only, as it lies outside the working directories."
	for _, e := range b.writable {
		if e.top(changed) != "" && e.key != "" {
			answer.Cause, answer.At = Absent, e.at
			answer.Why = "The sandbox skips " + e.name + ", because " + b.place.Short(e.base) + " does not exist yet."
		}
	}
	return answer
}

// judgeBelow looks for what stops an access to all that a folder holds. Of the paths that a wildcard
// matches, it finds those in the folder itself.
func (b *Box) judgeBelow(access Access, folder string) Answer {
	var below []string
	for _, name := range b.place.Files.List(folder) {
		below = append(below, path.Join(folder, name))
	}
	for _, e := range slices.Concat(b.hidden, b.readOnly) {
		if e.base != folder && pattern.IsUnder(e.base, folder) && b.exists(e.base) {
			below = append(below, e.base)
		}
	}
	worst := Answer{Access: access}
	for _, name := range below {
		var answer Answer
		if hidden := b.hiding(name); hidden.top != "" {
			answer = b.whileHidden(Access{access.Action, name}, name, hidden)
		} else if access.Action == Replace && b.deepest(b.readOnly, name, nil).top != "" {
			answer = b.judgeWrite(Access{access.Action, name}, name)
		}
		if answer.Effect > worst.Effect {
			worst = answer
		}
	}
	return worst
}

// judgeSweep looks for a placeholder that git would stumble over.
func (b *Box) judgeSweep(access Access) Answer {
	if !b.linux || b.leavesFilesOpen() {
		return Answer{Access: access}
	}
	ignored := b.gitIgnores()
	for name := range strings.FieldsSeq(placeholders) {
		if name = path.Join(b.place.Dir, name); pattern.IsUnder(name, access.Target) && !b.exists(name) && !ignored(name) {
			return Answer{Access: Access{Sweep, name}, Effect: Refuses, Cause: Placeholder, Why: "The sandbox puts " +
				"placeholders for protected paths such as " + b.place.Short(name) + " in the project, and git fails on them."}
		}
	}
	return Answer{Access: access}
}

// gitIgnores returns a test of what the lists at the top of the repository have git ignore.
func (b *Box) gitIgnores() func(absolute string) bool {
	var lines []string
	for _, file := range []string{"~/.config/git/ignore", b.gitFolder() + "/info/exclude", b.place.Root + "/.gitignore"} {
		lines = append(lines, strings.Split(b.place.Files.Text(b.place.Abs(file)), "\n")...)
	}
	return func(absolute string) bool {
		relative, _ := pattern.Under(absolute, b.place.Root)
		for _, line := range slices.Backward(lines) {
			if glob := pattern.ParsePath(strings.TrimSpace(line), false); glob.Depths(strings.ToLower(relative)) != nil {
				return !glob.Negates()
			}
		}
		return false
	}
}
