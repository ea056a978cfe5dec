package shell

import (
	"slices"
	"strings"
)

// What the client also looks at when reads outside the working directories are blocked.

const listers = "du tree realpath readlink fd fdfind pushd"

// interpreters lists programs that run code, with the letters of their flags that take it inline.
var interpreters = []struct{ names, letters string }{
	{shells + " fish python python2 python3", "c"},
	{"node nodejs bun", "ep"},
	{"perl ruby lua", "eE"},
	{"php", "r"},
}

// Visits lists the further paths that the client checks against that block.
func (c *Command) Visits() []Word {
	words := c.Program()
	switch name := first(words); {
	case among(listers, name):
		return operandsOf(words[1:], "")
	case name == "ln":
		operands := operandsOf(words[1:], "")
		return operands[:min(1, len(operands))]
	case name == "git" && len(words) > 2 && words[1].Text == "-C":
		return words[2:3]
	}
	return nil
}

// HiddenReads is a clause that says why the client cannot tell what the command reads, or "".
func (c *Command) HiddenReads() string {
	words := c.Program()
	name := baseName(first(words))
	if name == "xargs" {
		return "`xargs` gets its paths as it runs"
	}
	if i := slices.IndexFunc(words, func(w Word) bool { return w.Expands && !strings.HasPrefix(w.Text, "\n") }); i >= 0 && name != "echo" {
		return Quoted(words[i].Raw) + " is not known until it runs"
	}
	if name == "sed" && slices.ContainsFunc(operandFiles(words), func(f File) bool { return f.Use&Writes != 0 }) || c.RiskySed() {
		return "this `sed` script could read any file"
	}
	for _, interpreter := range interpreters {
		if !among(interpreter.names, name) {
			continue
		}
		script := first(operandsOf(words[1:], ""))
		for _, word := range words[1:] {
			if !isFlag(word.Text) {
				break
			}
			if word.Text == "--eval" || !isFlag(word.Text[1:]) && strings.ContainsAny(word.Text, interpreter.letters) {
				return Quoted(name) + " runs inline code"
			}
		}
		if c.Fed && (script == "" || script == "-") {
			return Quoted(name) + " runs code from its input"
		}
	}
	return ""
}
