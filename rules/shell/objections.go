package shell

import (
	"slices"
	"strings"

	"gatewalk/rules/pattern"
	"gatewalk/rules/shell/internal/wordset"
)

var (
	// evaluators run text as code, or change what later commands mean.
	evaluators = wordset.Of("eval source . " +
		"exec coproc nocorrect trap enable mapfile readarray hash bind complete alias let")
	// shellInternals reach around the client's checks, mostly in zsh.
	shellInternals = wordset.Of("shopt setopt unsetopt autoload emulate zmodload sysopen sysread "+
		"syswrite sysseek zpty ztcp zsocket",
		"zf_rm zf_mv zf_ln zf_chmod zf_chown zf_mkdir zf_rmdir zf_chgrp")

	findActions = wordset.Of("-exec -execdir -ok -okdir -delete -fprint -fprint0 -fprintf -fls -files0-from")
	// findValued are the tests whose value cannot be mistaken for an action.
	findValued = wordset.Of("-name -iname -path -ipath -wholename -iwholename -lname -ilname -regex "+
		"-iregex -type -xtype -newer -anewer -cnewer",
		"-mtime -mmin -atime -amin -ctime -cmin -newermt -size -perm -user -group -maxdepth -mindepth -printf -samefile")

	awks = "awk gawk mawk nawk"

	setOptions = wordset.Of("errexit nounset pipefail xtrace noglob noclobber verbose errtrace " +
		"functrace noexec vi emacs monitor notify hashall physical ignoreeof")
)

var (
	commentLine = pattern.Regexp(`\n[ \t]*(#.*)`)
	awkSystem   = pattern.Regexp(`\bsystem\s*\(`)
	awkEscape   = pattern.Regexp(`(^|[^|])\|&?\s*("|getline\b)|@(load|include)|"/inet`)
	jqImport    = pattern.Regexp(`\b(include|import)\b`)
)

// Objection is a clause that says why no rule with a * can approve the command, although the
// client can read it. It is empty for most commands.
func (c *Command) Objection() string {
	if c.known != nil {
		return c.known.objection
	}
	if _, clause := c.suspect(); clause != "" {
		return clause
	}
	return c.programObjection()
}

// ObjectionAt returns where the cause of a command's objection stands: a line in a word, a word, or the command.
func (l *Line) ObjectionAt(c *Command) pattern.Span {
	word, clause := c.suspect()
	at := l.Find(c, word)
	if clause != hiddenComment {
		return at
	}
	if line := commentLine().FindStringSubmatchIndex(l.source[at.Start:at.End]); line != nil {
		return pattern.Span{Start: at.Start + line[2], End: at.Start + line[3]}
	}
	return at
}

// suspect returns the first word that the client objects to whatever the program, and why.
func (c *Command) suspect() (Word, string) {
	for _, word := range c.Words {
		if clause := suspectWord(word.Text); clause != "" {
			return word, clause
		}
	}
	for _, redirect := range c.Redirects {
		if clause := suspectWord(redirect.Target.Text); clause != "" {
			return redirect.Target, clause
		}
	}
	for _, assign := range c.Assigns {
		if clause := suspectWord(assign.Value.Text); clause != "" {
			return assign.Value, clause
		}
	}
	return Word{}, ""
}

const hiddenComment = "a line inside its quotes starts with `#`, which could hide arguments"

func (c *Command) programObjection() string {
	words := c.Program()
	if len(words) == 0 {
		return ""
	}
	name, args := baseName(words[0].Text), words[1:]
	switch {
	case words[0].Expands:
		return "the program that it starts is not known until it runs"
	case words[0].Text == "" || isFlag(words[0].Text):
		return Quoted(words[0].Raw) + " stands where the client expects a program's name"
	case evaluators[words[0].Text]:
		return Quoted(name) + " can run other commands"
	case shellInternals[name]:
		return Quoted(name) + " changes how the shell works"
	case len(args) > 0 && wrapperNamed(name).unfollowed:
		return "the client does not follow what " + Quoted(name) + " starts"
	case wordset.In(name, awks):
		return awkObjection(args)
	}
	return argumentObjection(name, words)
}

func suspectWord(text string) string {
	if strings.Contains(text, "/proc/") && strings.Contains(text, "/environ") {
		return "it names a process's environment under /proc, which may hold secrets"
	}
	if _, rest, ok := strings.Cut(text, "\n"); ok {
		for line := range strings.Lines(rest) {
			if strings.HasPrefix(strings.TrimLeft(line, " \t"), "#") {
				return hiddenComment
			}
		}
	}
	return ""
}

func argumentObjection(name string, words []Word) string {
	args := words[1:]
	unknown := slices.IndexFunc(args, expands)
	switch name {
	case "timeout":
		if len(args) > 0 && timeoutLength(words) == 0 {
			return "the client cannot read the flags or the duration of this `timeout`"
		}
	case "env":
		if envLength(words) == 0 {
			return "the client cannot read the flags of this `env`"
		}
	case "xargs":
		if inner := first(args); unknown == 0 || inner == "find" || inner == "jq" {
			return "what `xargs` adds could make " + Quoted(inner) + " run other commands"
		} else if wordset.In(inner, awks) {
			return awkObjection(args[1:])
		}
	case "find":
		return findObjection(args)
	case "jq":
		return jqObjection(args)
	case "set":
		return setObjection(args)
	case "jobs":
		if first(args) == "-x" {
			return "`jobs -x` can run other commands"
		}
	case "printf", "export", "declare", "local", "readonly", "typeset":
		if unknown >= 0 {
			return Quoted(name) + " could evaluate " + Quoted(args[unknown].Raw) + ", which is not known until it runs"
		}
	case "[", "[[", "test":
		return testObjection(args)
	}
	return ""
}

func findObjection(args []Word) string {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg.Glob:
			return "the unquoted wildcard in " + Quoted(arg.Raw) + " could turn into an action of `find` (put it in quotes)"
		case findActions[arg.Text]:
			return "`find " + arg.Text + "` can run commands or change files"
		case arg.Expands:
			return Quoted(arg.Raw) + " could turn into an action of `find`"
		case findValued[arg.Text] && i+1 < len(args) && !args[i+1].Glob:
			i++
		}
	}
	return ""
}

func awkObjection(args []Word) string {
	for _, arg := range args {
		switch text := arg.Text; {
		case arg.Glob || arg.Expands:
			return Quoted(arg.Raw) + " could change what `awk` runs"
		case isFlag(text) && !wordset.In(text, "- -- --version") && !wordset.In(text[:2], "-F -v"):
			return "the client cannot check the `awk` flag " + Quoted(text)
		case callsSystem(text), strings.ContainsAny(text, `|@"`) && awkEscape().MatchString(text):
			return "the `awk` program can run other commands"
		}
	}
	return ""
}

func callsSystem(program string) bool {
	return strings.Contains(program, "system") && awkSystem().MatchString(program)
}

func jqObjection(args []Word) string {
	for _, arg := range args {
		text := arg.Text
		flag, _, _ := strings.Cut(text, "=")
		switch {
		case wordset.In(flag, "--from-file --rawfile --slurpfile --library-path"),
			isShortFlags(text) && strings.ContainsAny(text, "fL"):
			return "`jq " + flag + "` reads other files"
		case callsSystem(text), (strings.Contains(text, "include") || strings.Contains(text, "import")) &&
			jqImport().MatchString(text):
			return "`jq` can load or run other code with the words include, import and system"
		}
	}
	return ""
}

func setObjection(args []Word) string {
	for i, arg := range args {
		if arg.Text == "--" {
			break
		}
		if !startsWithAny(arg.Text, "-+") {
			continue
		}
		option := first(args[i+1:])
		unknownOption := strings.HasSuffix(arg.Text, "o") && option != "" && !setOptions[option]
		if strings.Trim(arg.Text[1:], "euxfCvETnmbhPo") != "" || unknownOption {
			return "this `set` changes how later commands are read"
		}
	}
	return ""
}

func testObjection(args []Word) string {
	isInteger := func(w Word) bool { return isNumber(strings.TrimPrefix(w.Text, "-")) }
	for i, arg := range args[:max(len(args)-1, 0)] {
		switch next := args[i+1]; {
		case i > 0 && wordset.In(arg.Text, "-eq -ne -lt -le -gt -ge") && (!isInteger(args[i-1]) || !isInteger(next)):
			return "the shell could evaluate an operand of " + Quoted(arg.Text) + " that is not a number"
		case arg.Text == "-t" && !isInteger(next):
			return "the shell could evaluate the operand of `-t`"
		case arg.Text == "-v" && (next.Expands || strings.Contains(next.Text, "[")):
			return "the shell could evaluate the operand of `-v`"
		}
	}
	return ""
}

// HasOnlyUnknownArguments reports whether the line is one named command, with an argument such as
// $NAME or $(…) in the way of its analysis.
func (l *Line) HasOnlyUnknownArguments() bool {
	isBare := func(w Word) bool { return startsWithAny(w.Raw, "$`") && !startsWithAny(w.Raw[1:], `{'"`) }
	isOneCommand := len(l.Commands) > 0 && l.Commands[0].Inner == len(l.Commands)-1
	return isOneCommand && l.Outlined() && slices.ContainsFunc(l.Commands[0].Words, isBare)
}
