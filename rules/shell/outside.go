package shell

import (
	"slices"
	"strings"

	"gatewalk/rules/shell/internal/wordset"
)

// What the client also looks at when reads outside the working directories are blocked.

var (
	listers = wordset.Of("du tree realpath readlink fd fdfind pushd")
	// pathless are programs whose arguments the client knows to be no paths.
	pathless = wordset.Of("echo printf tr which basename dirname")
)

// interpreter is a family of programs that run code, with the letters of their flags that take it inline.
type interpreter struct{ names, letters string }

var interpreters = []interpreter{
	{shells + " fish python python2 python3", "c"},
	{"node nodejs bun", "ep"},
	{"perl ruby lua", "eE"},
	{"php", "r"},
}

// Visits lists the further paths that the client checks against that block.
func (c *Command) Visits() []Word {
	words := c.Program()
	switch name := first(words); {
	case listers[name]:
		return operandsOf(words[1:], "")
	case name == "ln":
		operands := operandsOf(words[1:], "")
		return operands[:min(1, len(operands))]
	case wordset.In(name, "git make tar"):
		if i := slices.IndexFunc(words, func(w Word) bool { return w.Text == "-C" }); i >= 0 {
			return words[i+1 : min(i+2, len(words))]
		}
	}
	return nil
}

// MayNamePath reports whether one of its words could be a relative path.
func (c *Command) MayNamePath() bool {
	words := c.Program()
	relative := func(w Word) bool {
		return !startsWithAny(w.Text, "/~-") || isFlag(w.Text) && strings.Contains(w.Text, "=")
	}
	if useOf(words) != 0 {
		return slices.ContainsFunc(operandFiles(words, true), func(f File) bool { return relative(f.Word) })
	}
	return len(words) > 0 && !pathless[words[0].Text] && slices.ContainsFunc(words[1:], relative)
}

// HiddenReads is a clause that says why the client cannot tell what the command reads, or "".
func (c *Command) HiddenReads() string {
	words := c.Program()
	name := baseName(first(words))
	sets := func(w Word) bool {
		variable, value, ok := cutAssign(w.Text)
		return ok && !(Assign{variable, literal(value)}).Harmless()
	}
	if c.hasRiskyAssign() || slices.ContainsFunc(c.Words[:len(c.Words)-len(words)], sets) {
		return "it sets a variable that is not known to be harmless"
	}
	if name == "xargs" {
		return "`xargs` gets its paths as it runs"
	}
	if i := slices.IndexFunc(words, expands); i >= 0 && name != "git" && !pathless[name] {
		return Quoted(words[i].Raw) + " is not known until it runs"
	}
	if c.RiskySed(false) != "" || first(c.unwrapped()) == "sed" &&
		slices.ContainsFunc(operandFiles(words, true), func(f File) bool { return f.Use&Writes != 0 }) {
		return "this `sed` script could read any file"
	}
	return c.hiddenCode(name, words)
}

// hiddenCode is a clause that says where an interpreter gets code that the client cannot read, or "".
func (c *Command) hiddenCode(name string, words []Word) string {
	if name == "deno" && first(words[1:]) == "eval" {
		return "`deno` runs inline code"
	}
	i := slices.IndexFunc(interpreters, func(known interpreter) bool { return wordset.In(name, known.names) })
	if i < 0 {
		return ""
	}
	for _, word := range words[1:] {
		if !isFlag(word.Text) {
			break
		}
		if word.Text == "--eval" || isShortFlags(word.Text) && strings.ContainsAny(word.Text, interpreters[i].letters) {
			return Quoted(name) + " runs inline code"
		}
	}
	if script := first(operandsOf(words[1:], "")); c.Fed && (script == "" || script == "-") {
		return Quoted(name) + " runs code from its input"
	}
	return ""
}
