package shell

import (
	"slices"
	"strings"

	"gatewalk/rules/shell/internal/wordset"
	"gatewalk/rules/shell/readonly"
)

var (
	// readOnlyWrappers are the wrappers behind which a command still counts as read-only, besides
	// a timeout without flags after them.
	readOnlyWrappers = wordset.Of("command builtin noglob")
	// builtins are read-only commands that timeout cannot start.
	builtins = wordset.Of("cd type help history")
	// matchedAsText are read-only commands that the client recognises only at the very start.
	matchedAsText = wordset.Of("hostname uniq jq")
	// fileEditors are the commands that acceptEdits approves, besides a bare touch. Contrary to
	// the documentation, mv is not among them.
	fileEditors = wordset.Of("mkdir rm rmdir cp sed")
	// gitInternals are the names that make git take a folder for a bare repository.
	gitInternals = wordset.Of("HEAD objects refs hooks")
)

// ReadOnly reports whether the line's command i, with those in its substitutions, needs no rule.
// If not, why may be a clause that says what stands in the way.
func (l *Line) ReadOnly(i int) (ok bool, why string) {
	if ok, why = l.Commands[i].readOnly(); !ok {
		return false, why
	}
	for inner := i + 1; inner <= i+l.Commands[i].Inner; inner++ {
		c := &l.Commands[inner]
		readOnly, _ := c.readOnly()
		redirected := slices.ContainsFunc(c.Redirects, func(r Redirect) bool { return r.Target.Text != "/dev/null" })
		plain := len(c.Assigns) == 0 && !redirected && !slices.ContainsFunc(c.Words, varies)
		if !readOnly || !plain || wordset.In(c.Name(), "xargs [ [[") {
			return false, Quoted(c.Text) + " inside it is not read-only"
		}
	}
	return true, ""
}

func (c *Command) readOnly() (bool, string) {
	if c.known != nil {
		return c.known.isReadOnly, c.known.hindrance
	}
	words := c.unwrapped()
	if ok, why := readonly.Check(asChecked(words)); !ok {
		return false, why
	}
	timed := false
	for rest := c.Words; len(rest) > len(words); {
		n := transparent(rest[0].Text, rest)
		if rest[0].Text == "timeout" && n == 2 && !builtins[first(words)] {
			timed = true
		} else if timed || !readOnlyWrappers[rest[0].Text] {
			return false, "nothing behind " + Quoted(join(rest[:n])) + " does"
		}
		rest = rest[n:]
	}
	isTest := wordset.In(first(words), "[ [[")
	if isTest && len(c.Assigns)+len(c.Words) > len(words) {
		return false, "a test in brackets does only with nothing before it"
	}
	if isTest && slices.ContainsFunc(words[1:], func(w Word) bool { return w.Glob || strings.Contains(w.Raw, "$") }) {
		return false, "the test holds a variable or a wildcard"
	}
	for _, assign := range c.Assigns {
		if matchedAsText[first(words)] {
			return false, Quoted(first(words)) + " does only without a variable before it"
		}
		if !assign.Harmless() {
			return false, "the client does not know " + assign.Name + " to be a harmless variable"
		}
	}
	if slices.ContainsFunc(words, func(w Word) bool { return w.Expands && hasSpecialParameter(w.Raw) }) {
		return false, "it uses a special variable such as `$?`"
	}
	return true, ""
}

// asChecked spells a command for the read-only check, to which [[ is [ and anything unknown has a $.
func asChecked(words []Word) []Word {
	if first(words) != "[[" && !slices.ContainsFunc(words, expands) {
		return words
	}
	words = slices.Clone(words)
	for i := range words {
		words[i].Text = strings.ReplaceAll(words[i].Text, Unknown, "$"+Unknown)
	}
	if words[0].Text == "[[" {
		words[0] = literal("[")
	}
	return words
}

func hasSpecialParameter(raw string) bool {
	return slices.ContainsFunc([]string{"$?", "$$", "$#", "$!", "$-"}, func(name string) bool {
		return strings.Contains(raw, name)
	})
}

// EditsFiles reports whether it is one of the file commands that acceptEdits approves.
func (c *Command) EditsFiles() bool {
	words := c.unwrapped()
	if first(words) == "touch" {
		return strings.HasPrefix(c.Text, "touch") && !slices.ContainsFunc(words, func(w Word) bool { return isFlag(w.Text) })
	}
	return c.HidingVariable() == "" && fileEditors[first(words)] && (words[0].Text != "sed" || readonly.SedEdits(words))
}

// RiskySed is a clause that says why the client does not take a sed for a plain print or substitution, or "".
// The name of its file matters only in a mode that accepts edits.
func (c *Command) RiskySed(acceptsEdits bool) string {
	words := c.unwrapped()
	if first(words) != "sed" || readonly.SedEdits(words) {
		return ""
	}
	switch name := readonly.SedMisread(words); {
	case name == "":
		return "the client approves `sed` by itself only to print numbered lines or for one plain s/a/b/"
	case acceptsEdits:
		return "after `-i` the client also reads the file name " + Quoted(name) +
			" as a script, and finds it suspect. After `--in-place` it does not"
	}
	return ""
}

// ChangesFolder reports whether it is cd, pushd or popd.
func (c *Command) ChangesFolder() bool { return wordset.In(first(c.unwrapped()), "cd pushd popd") }

// Destination returns the folder that a plain cd names: one with a single known operand and nothing else.
func (c *Command) Destination() (string, bool) {
	if len(c.Words) != 2 || c.Name() != "cd" || len(c.Assigns)+len(c.Redirects) > 0 {
		return "", false
	}
	folder := c.Words[1]
	return folder.Text, !folder.Expands && !folder.Glob && !isFlag(folder.Text)
}

// RunsGit reports whether it runs git, directly or through xargs.
func (c *Command) RunsGit() bool {
	words := c.Program()
	return first(words) == "git" ||
		first(words) == "xargs" && slices.ContainsFunc(words, func(w Word) bool { return w.Text == "git" })
}

// MakesGitInternals reports whether it creates a file or folder in dir that git would take for its own.
func (c *Command) MakesGitInternals(dir string) bool {
	return !wordset.In(first(c.Program()), "rm rmdir sed") && slices.ContainsFunc(c.Files(), func(file File) bool {
		top, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(file.Text, dir+"/"), "./"), "/")
		return file.Use&Writes != 0 && gitInternals[top]
	})
}

// UsesNetwork reports whether it redirects to one of Bash's network paths.
func (c *Command) UsesNetwork() bool {
	return slices.ContainsFunc(c.Redirects, func(r Redirect) bool {
		return strings.HasPrefix(r.Target.Text, "/dev/tcp/") || strings.HasPrefix(r.Target.Text, "/dev/udp/")
	})
}

// OnlyLooks reports whether the line is made of read-only commands with fixed words, so that the
// client can check its paths in two folders at once.
func (l *Line) OnlyLooks() bool {
	for i := range l.Commands {
		c := &l.Commands[i]
		if ok, _ := c.readOnly(); !ok || len(c.Assigns) > 0 || wordset.In(c.Name(), "xargs [ [[") ||
			slices.ContainsFunc(c.Words, varies) ||
			slices.ContainsFunc(c.Redirects, func(r Redirect) bool { return r.Target.Text != "/dev/null" }) {
			return false
		}
	}
	return !l.Has(Nesting)
}

// varies reports whether the client doubts that a word is fixed. It takes a quoted ~ or a = at the
// start of a word or a value for an expansion, and so trips over echo "=== a ===".
func varies(w Word) bool {
	_, value, _ := strings.Cut(w.Text, "=")
	looksExpanded := startsWithAny(w.Text, "~=") && !startsWithAny(w.Raw, "~") || startsWithAny(value, "~=")
	climbs := slices.Contains(strings.Split(w.Text, "/"), "..")
	return w.Glob || strings.ContainsAny(w.Raw, "$`{}") || looksExpanded || climbs
}

// IsReadOnly reports whether the line as a whole changes nothing, wherever its paths lead.
func (l *Line) IsReadOnly() bool {
	var moves, git bool
	for i := range l.Commands {
		c := &l.Commands[i]
		moves, git = moves || c.ChangesFolder(), git || c.RunsGit()
		if ok, _ := c.readOnly(); !ok ||
			slices.ContainsFunc(c.Files(), func(f File) bool { return f.Use&Writes != 0 || strings.Contains(f.Raw, "$") }) {
			return false
		}
	}
	return l.Obstacle == "" && !l.Has(Subshell|Background) && (!moves || !git)
}

// IsChain reports whether && alone joins the line. The client judges by the text, so a ; or the &
// of 2>&1 breaks a chain, even in quotes.
func (l *Line) IsChain() bool {
	parted := strings.ContainsAny(strings.ReplaceAll(l.source, "&&", ""), ";&\n")
	return !l.Has(Pipe|Nesting) && !strings.Contains(l.source, "||") && !parted
}
