package powershell

import (
	"cmp"
	"slices"
	"strings"

	"gatewalk/rules/shell/internal/wordlist"
	"gatewalk/rules/shell/readonly"
)

// Canonical returns a command's name in lower case, with an alias replaced by its cmdlet.
func Canonical(name string) string {
	name = strings.ToLower(name)
	for _, pair := range aliases {
		if wordlist.Has(pair[1], name) {
			return pair[0]
		}
	}
	return name
}

// Cmdlet returns the canonical name.
func (c *Command) Cmdlet() string { return Canonical(c.Name) }

// Program returns the canonical name without a module before it or a Windows extension after it.
func (c *Command) Program() string {
	name := strings.ToLower(c.Name)
	if module, cmdlet, ok := strings.Cut(name, `\`); ok && module != "" && !strings.ContainsAny(module[:1], ".~") && !strings.ContainsAny(name, ":/") {
		name = cmdlet
	}
	for _, extension := range [...]string{".exe", ".cmd", ".bat", ".com"} {
		name = strings.TrimSuffix(name, extension)
	}
	return Canonical(name)
}

// Edits reports whether acceptEdits approves the cmdlet, given paths in the working directories.
func (c *Command) Edits() bool { return wordlist.Has(editors, c.Cmdlet()) }

// ChangesFolder reports whether paths after it mean something else.
func (c *Command) ChangesFolder() bool { return wordlist.Has(folderChangers, c.Cmdlet()) }

// Objection is a clause that says why no rule with a wildcard can approve the command, or "".
func (c *Command) Objection() string {
	switch {
	case wordlist.Has(codeRunners, c.Program()):
		return "`" + c.Name + "` runs code that the client cannot see into"
	case wordlist.Has(sessionChangers, c.Program()):
		return "`" + c.Name + "` can change what later commands do"
	case c.Cmdlet() == "start-process" && c.has("-verb"):
		return "`-Verb` can ask for elevated privileges"
	case slices.ContainsFunc(c.Args, func(w Word) bool { return namesProvider(w.Text) }):
		return "it names a provider, such as env:, instead of a file"
	case slices.ContainsFunc(c.Args, func(w Word) bool { return w.Variable }):
		return "the value of a variable is not known until it runs"
	}
	return ""
}

func namesProvider(text string) bool {
	drive, _, found := strings.Cut(strings.ToLower(text), ":")
	return found && wordlist.Has("alias cert env function hkcu hklm registry variable wsman", drive)
}

func (c *Command) known() *cmdlet {
	name := c.Cmdlet()
	if i := slices.IndexFunc(cmdlets, func(known cmdlet) bool { return known.name == name }); i >= 0 {
		return &cmdlets[i]
	}
	return nil
}

// parameter splits -Name or -Name:value. The name is in lower case, and empty for any other word.
func parameter(w Word) (name, value string, joined bool) {
	if len(w.Raw) < 2 || w.Raw[0] != '-' || strings.ContainsAny(w.Raw[1:2], "0123456789") {
		return "", "", false
	}
	name, value, joined = strings.Cut(w.Text, ":")
	return strings.ToLower(name), value, joined
}

// ReadOnly reports whether the client runs the command without a rule. If not, why may be a clause
// that says what stands in the way.
func (c *Command) ReadOnly() (ok bool, why string) {
	name := c.Cmdlet()
	switch {
	case name == "git" || name == "docker":
		return c.readOnlyAsInBash()
	case name == "hostname":
		return !slices.ContainsFunc(c.Args, func(w Word) bool { return !strings.HasPrefix(w.Text, "-") }), ""
	case wordlist.Has(formatters, name), wordlist.Has(programs, name):
		return true, ""
	}
	known := c.known()
	if known == nil || !known.readOnly {
		return false, ""
	}
	for _, arg := range c.Args {
		if p, _, _ := parameter(arg); p != "" && (known.role(p) == unknownParameter || wordlist.Has(known.unsafe, p)) {
			return false, c.Name + " is read-only, but not with " + arg.Raw
		}
	}
	return true, ""
}

func (c *Command) readOnlyAsInBash() (bool, string) {
	args := []readonly.Arg{{Text: c.Cmdlet()}}
	for _, w := range c.Args {
		switch {
		case w.List:
			return false, c.Name + " is read-only, but not with the array " + w.Raw
		case len(args) > 1:
			args = append(args, readonly.Arg{Text: w.Text, Raw: w.Raw})
		case !wordlist.Has("--no-pager -P", w.Text):
			args = append(args, readonly.Arg{Text: strings.ToLower(w.Text), Raw: w.Raw})
		}
	}
	return readonly.Check(args)
}

type role uint8

const (
	unknownParameter role = iota
	switchParameter
	valueParameter
	pathParameter
)

func (k *cmdlet) role(parameter string) role {
	switch {
	case wordlist.Has(pathParameters, parameter), wordlist.Has(k.paths, parameter):
		return pathParameter
	case wordlist.Has(k.values, parameter), wordlist.Has(commonValues, parameter):
		return valueParameter
	case wordlist.Has(k.switches, parameter), wordlist.Has(commonSwitches, parameter):
		return switchParameter
	}
	return unknownParameter
}

// Files are the paths that the client checks for a command.
type Files struct {
	Access  Access
	Paths   []Word
	Guessed bool   // They are only words that may be paths, so a deny rule makes the client ask.
	Doubt   string // A clause that says why there may be others, or "".
}

// Files finds the paths that a command names. The client takes every argument without a
// parameter's name for one, even the text after Set-Content's path.
func (c *Command) Files() Files {
	known := c.known()
	if known == nil || known.access == NoFiles {
		return c.programFiles()
	}
	files := Files{Access: known.access}
	if c.Upstream != nil && (known.name != "select-string" || !c.Upstream.listsPlainly()) {
		files.Doubt = "it may get a path from the pipe"
	}
	expected := pathParameter
	for _, arg := range c.Args {
		if name, value, joined := parameter(arg); name != "" {
			switch expected = known.role(name); {
			case expected == unknownParameter:
				files.Doubt = "it does not know the parameter " + arg.Raw + ", or not in a short form"
				expected = pathParameter
				continue
			case expected == switchParameter:
				expected = pathParameter
				continue
			case !joined:
				continue
			}
			arg.Text = value
		}
		switch {
		case arg.List:
			files.Doubt = "it does not follow an array such as " + arg.Raw
		case expected == pathParameter:
			files.Paths = append(files.Paths, arg)
		}
		expected = pathParameter
	}
	if known.access == Writes && len(files.Paths) == 0 {
		files.Doubt = cmp.Or(files.Doubt, "it names none")
	}
	return files
}

// listsPlainly reports whether the client trusts the file names that a command sends down a pipe.
func (c *Command) listsPlainly() bool {
	if !wordlist.Has("get-childitem get-item", c.Cmdlet()) || c.Upstream != nil || c.has("-include") || c.has("-exclude") {
		return false
	}
	return !c.Recurses() || !slices.ContainsFunc(c.Files().Paths, func(w Word) bool { return w.Text != "." })
}

// programFiles finds the paths of the read-only programs that print files.
func (c *Command) programFiles() Files {
	args := c.Args
	switch name := c.Cmdlet(); {
	case name == "git" && len(args) > 0 && wordlist.Has("diff grep", args[0].Text):
		args = args[1:]
	case !wordlist.Has("findstr tree", name):
		return Files{}
	}
	files := Files{Access: Reads, Guessed: true}
	for _, arg := range args {
		isOption := strings.HasPrefix(arg.Text, "-") || strings.HasPrefix(arg.Text, "/") && len(arg.Text) == 2
		if !isOption && !strings.ContainsAny(arg.Text, "*?[:") {
			files.Paths = append(files.Paths, arg)
		}
	}
	return files
}

// Recurses reports whether it has -Recurse, in any short form.
func (c *Command) Recurses() bool { return c.has("-recurse") }

func (c *Command) has(fullName string) bool {
	return slices.ContainsFunc(c.Args, func(w Word) bool {
		name, _, _ := parameter(w)
		return name != "" && strings.HasPrefix(fullName, name)
	})
}
