package shell

import (
	"slices"
	"strings"

	"gatewalk/rules/shell/internal/wordlist"
)

const (
	shells = "sh bash zsh dash ksh"
	// topFolders are the names that make $VAR/name a system folder when the variable is empty.
	topFolders = "bin boot dev etc home lib lib32 lib64 media mnt opt proc root run sbin srv sys tmp usr var Users System Library Applications private Windows"
)

var underVariable = lazily(`^\$(\{\w+\}|\w+|[@*])/+(.*)$`)

// Removal is a target of rm or rmdir.
type Removal struct {
	Word
	Recursive bool
}

func isRemoval(name string) bool { return name == "rm" || name == "rmdir" }

// Removals returns what the line's command removes, also inside sh -c or a trap. Oddly, the client
// sees past sudo only in a line that it cannot analyse.
func (l *Line) Removals(c *Command) []Removal {
	words := c.Program()
	if l.Obstacle != "" && first(words) == "sudo" {
		words = launched("sudo", words)
	}
	var script string
	switch name := baseName(first(words)); {
	case wordlist.Has(shells, name) && len(words) > 2 && isFlag(words[1].Text) && strings.HasSuffix(words[1].Text, "c"):
		script = words[2].Text
	case name == "trap":
		script = first(words[1:])
	default:
		return removals(words)
	}
	var targets []Removal
	for _, inner := range roughCommands(script, 0) {
		targets = append(targets, removals(inner.Program())...)
	}
	return targets
}

func removals(words []Word) []Removal {
	if !isRemoval(baseName(first(words))) {
		return nil
	}
	recursive := slices.ContainsFunc(words, func(w Word) bool {
		return w.Text == "--recursive" || isShortFlags(w.Text) && strings.ContainsAny(w.Text, "rR")
	})
	var targets []Removal
	for _, word := range operandsOf(words[1:], "") {
		targets = append(targets, Removal{word, recursive})
	}
	return targets
}

// Blind is a clause that says why the target could be anything, or "".
func (r Removal) Blind() string {
	bare := strings.ReplaceAll(r.Raw, `"`, "")
	if !startsWithAny(bare, "$`") || !strings.ContainsAny(r.Text, "$"+Unknown) {
		return ""
	}
	if r.Recursive && strings.TrimRight(r.Text, "/*") == Unknown && (bare[0] == '`' || strings.HasPrefix(bare, "$(")) {
		return Quoted(r.Raw) + " is whatever a command prints"
	}
	if match := underVariable().FindStringSubmatch(bare); match != nil {
		rest := strings.TrimRight(match[2], "/*")
		if rest == "" || startsWithAny(rest, "*?[$") || wordlist.Has(topFolders, rest) {
			return Quoted(r.Raw) + " starts at / if the variable is empty"
		}
	}
	return ""
}

// Path returns the target with the two folders that the client knows put in.
func (r Removal) Path(home, dir string) string {
	bare := strings.ReplaceAll(r.Raw, `"`, "")
	for _, known := range [][2]string{{"$HOME", home}, {"${HOME}", home}, {"$PWD", dir}, {"${PWD}", dir}} {
		if rest, ok := strings.CutPrefix(bare, known[0]); ok && (rest == "" || rest[0] == '/') {
			return known[1] + rest
		}
	}
	return r.Text
}
