package shell

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"gatewalk/rules/pattern"
	"gatewalk/rules/shell/internal/wordset"
)

var (
	shells = "sh bash zsh dash ksh"
	// topFolders are the names that make $VAR/name a system folder when the variable is empty.
	topFolders = wordset.Of("bin boot dev etc home lib lib32 lib64 media mnt opt proc root run sbin " +
		"srv sys tmp usr var Users System Library Applications private Windows")
)

var (
	underVariable = pattern.Regexp(`^\$(\{\w+\}|\w+|[@*])/+(.*)$`)
	// wholeVariable is a word that is a variable, or all that is in it. The name is in one of its groups.
	wholeVariable = pattern.Regexp(`^\$(?:(\w+)|\{(\w+)(?::[-?][^}]*)?\})[/*]*$`)
	// workFolder is a value, less its double quotes, that the client takes for the folder being worked in.
	workFolder = pattern.Regexp(`^(\$PWD|\$\{PWD\}|` +
		`(\$\(|\x60)((pwd|git rev-parse|cd \$.*pwd)\b|dirname \$).*[)\x60])[/.]*$`)
)

// Removal is a target of rm or rmdir.
type Removal struct {
	Word
	Recursive bool
	value     string // What the line has set it to, as typed, if it is a variable.
}

func isRemoval(name string) bool { return name == "rm" || name == "rmdir" }

// Removals returns what the line's command removes, also inside sh -c or a trap. Oddly, the client
// sees past sudo only in a line that it cannot analyse.
func (l *Line) Removals(c *Command) []Removal {
	words := c.Program()
	if l.Obstacle != "" && first(words) == "sudo" {
		words = launched("sudo", words)
	}
	inside := c.Scripted()
	if first(words) == "trap" {
		inside = roughCommands(first(words[1:]), 0)
	}
	targets := c.removals(words)
	for i := range inside {
		targets = append(targets, inside[i].removals(inside[i].Program())...)
	}
	if len(targets) > 0 {
		targets = append(targets, l.removalsInGroup(c)...)
	}
	for i := range targets {
		targets[i].value = l.valueOf(targets[i].Raw, c.At.Start)
	}
	return targets
}

// removalsInGroup returns what a command removes if the outermost ( ) or { } around it is read as a line. The client
// does that too, and then knows the variables that are set there (gaps/removal-in-a-group).
func (l *Line) removalsInGroup(c *Command) []Removal {
	i := slices.IndexFunc(l.groups, func(g pattern.Span) bool { return g.Start <= c.At.Start && c.At.Start < g.End })
	if l.Syntax == nil || i < 0 {
		return nil
	}
	group := l.groups[i]
	commands := Parse(l.source[group.Start:group.End], l.home).Commands
	for j := range commands {
		if alone := &commands[j]; group.Start+alone.At.Start == c.At.Start {
			return slices.DeleteFunc(alone.removals(alone.Program()), Removal.hasUnknown)
		}
	}
	return nil
}

// variableIn returns the name of the variable that a word is, or "".
func variableIn(word string) string {
	if bare := strings.ReplaceAll(word, `"`, ""); strings.HasPrefix(bare, "$") {
		if names := wholeVariable().FindStringSubmatch(bare); names != nil {
			return names[1] + names[2]
		}
	}
	return ""
}

// assignment is a variable's value as typed. One that copies another variable has that one's.
type assignment struct {
	value string
	end   int
}

// findAssignments lists what the line assigns to each variable, in order.
func (l *Line) findAssignments() map[string][]assignment {
	all := map[string][]assignment{}
	for node := range syntax.Preorder(l.Syntax) {
		if a, ok := node.(*syntax.Assign); ok && a.Name != nil && a.Value != nil {
			value := l.source[a.Value.Pos().Offset():a.End().Offset()]
			value = cmp.Or(latest(all[variableIn(value)], int(a.Pos().Offset())), value)
			all[a.Name.Value] = append(all[a.Name.Value], assignment{value, int(a.End().Offset())})
		}
	}
	return all
}

func latest(list []assignment, before int) string {
	for _, a := range slices.Backward(list) {
		if a.end <= before {
			return a.value
		}
	}
	return ""
}

// valueOf returns the text that was last assigned before an offset to the variable that a word is, or "".
func (l *Line) valueOf(word string, before int) string {
	name := variableIn(word)
	if l.Syntax == nil || name == "" {
		return ""
	}
	return latest(l.assignments()[name], before)
}

// Scripted returns the commands that it gives a shell after -c, if a removal is among them. The client
// looks into no other script.
func (c *Command) Scripted() []Command {
	if c.known != nil {
		return c.known.scripted
	}
	return scripted(c.Words, "")
}

func scripted(words []Word, home string) []Command {
	for layer := 0; !wordset.In(baseName(first(words)), shells); layer++ {
		if len(words) == 0 || first(words) == "xargs" || layer == maxLayers {
			return nil
		}
		words = launched(baseName(first(words)), words)
	}
	operands := operandsOf(words[1:], "-o -O +o")
	if len(operands) == 0 {
		return nil
	}
	flags := words[1 : 1+max(slices.Index(words[1:], operands[0]), 0)]
	if !slices.ContainsFunc(flags, func(w Word) bool { return isShortFlags(w.Text) && strings.Contains(w.Text, "c") }) {
		return nil
	}
	script := read(operands[0].Text, home)
	commands := script.Commands
	for _, inner := range script.Commands {
		if script.Obstacle != "" && inner.known != nil { // The client then tries no rule on its files.
			inner.known.files = nil
		}
		commands = append(commands, inner.Scripted()...)
	}
	if !slices.ContainsFunc(commands, func(c Command) bool { return c.removes() }) {
		return nil
	}
	return commands
}

// removes reports whether it runs rm or rmdir, behind any wrapper.
func (c *Command) removes() bool {
	words := c.Words
	for layer := 0; len(words) > 0 && layer < maxLayers && !isRemoval(baseName(first(words))); layer++ {
		words = launched(baseName(first(words)), words)
	}
	return isRemoval(baseName(first(words)))
}

func (c *Command) removals(words []Word) []Removal {
	if !isRemoval(baseName(first(words))) {
		return nil
	}
	recursive := slices.ContainsFunc(words, func(w Word) bool {
		return w.Text == "--recursive" || isShortFlags(w.Text) && strings.ContainsAny(w.Text, "rR")
	})
	var targets []Removal
	for _, word := range operandsOf(words[1:], "") {
		if c.known != nil && c.known.forgetful {
			word = unexpanded(word)
		}
		targets = append(targets, Removal{Word: word, Recursive: recursive})
	}
	return targets
}

// unexpanded puts a word's variables back in place of their values (gaps/removal-of-a-forgotten-variable).
// $VAR/bin stays as it is: the client still knows that a variable with a value is not empty.
func unexpanded(word Word) Word {
	bare := strings.ReplaceAll(word.Raw, `"`, "")
	hasOnlyVariables := strings.Contains(bare, "$") && !strings.ContainsAny(bare, "'`(\\")
	if _, below, _ := strings.Cut(bare, "/"); hasOnlyVariables && !topFolders[strings.TrimRight(below, "/*")] {
		word.Text = bare
	}
	return word
}

func (r Removal) hasUnknown() bool { return strings.ContainsAny(r.Text, "$"+Unknown) }

// WhyUnknown is a clause that says why the target could be anything, or "".
func (r Removal) WhyUnknown() string {
	bare := strings.ReplaceAll(r.Raw, `"`, "")
	if !startsWithAny(bare, "$`") || !r.hasUnknown() {
		return ""
	}
	if workFolder().MatchString(strings.ReplaceAll(r.value, `"`, "")) {
		return Quoted(r.Raw) + " is set from " + Quoted(r.value) + ", which may be the folder that you work in"
	}
	substitutes := bare[0] == '`' || strings.HasPrefix(bare, "$(")
	if r.Recursive && strings.TrimRight(r.Text, "/*") == Unknown && substitutes {
		return Quoted(r.Raw) + " is whatever a command prints"
	}
	if match := underVariable().FindStringSubmatch(bare); match != nil {
		rest := strings.TrimRight(match[2], "/*")
		if rest == "" || startsWithAny(rest, "*?[$") || topFolders[rest] {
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
