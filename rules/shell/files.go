package shell

import (
	"slices"
	"strings"

	"gatewalk/rules/pattern"
	"gatewalk/rules/shell/internal/wordset"
	"gatewalk/rules/shell/readonly"
)

// File is a path that the client sees a command use.
type File struct {
	Word
	Use        Use
	Redirected bool
	// Mistaken marks the source of a copy that the client takes to be written. Its sandbox knows better.
	Mistaken bool
	// Kept marks a guarded path that the client knows to stay as it is: the source of a cp, or what a sed prints.
	Kept bool
}

// Use is a set of ways in which the client checks a path.
type Use uint8

// The uses of a path.
const (
	Reads   Use = 1 << iota // Read deny rules apply.
	Writes                  // Edit deny rules apply.
	Guarded                 // It needs the approval that a write needs.
	Implied                 // It is not typed, and only deny rules apply.
)

var (
	// readers take only files as operands. The client does not know which of their flags take
	// values, so it checks those as paths too.
	readers = wordset.Of("cat nl head tail wc sort uniq file stat diff cmp strings hexdump od base64",
		"md5sum sha1sum sha256sum rev tsort")
	writers = wordset.Of("mkdir touch rm rmdir tee")
	// fileFlags name a file to read, as --flag=FILE.
	fileFlags = wordset.Of("--file --from-file --to-file --files0-from --exclude-from --ignore-file")

	grepValued = "-A -B -C -m --after-context --before-context --context --max-count --include " +
		"--exclude --include-dir --exclude-dir"
	rgValued = "-A -B -C -m -g -t -T -r --after-context --before-context --context --max-count " +
		"--max-depth --glob --type --type-not --replace"
	// findPathTests compare against another path.
	findPathTests = wordset.Of("-anewer -cnewer -mnewer -samefile -path -wholename -ipath -iwholename -lname -ilname")
)

// Files lists the paths that the client checks for the command: its redirections, and its
// operands if it is one of the few programs that the client knows.
func (c *Command) Files() []File {
	if c.known != nil {
		return c.known.files
	}
	var files []File
	for _, redirect := range c.Redirects {
		use := Reads
		if redirect.Writes {
			use = Writes | Guarded
		}
		if target := redirect.Target.Text; target != "/dev/null" && (redirect.Writes || target != "/dev/stdin") {
			files = append(files, File{Word: redirect.Target, Use: use, Redirected: true})
		}
	}
	program := c.Program()
	return append(files, operandFiles(program, len(c.Assigns) == 0 && len(program) == len(c.Words))...)
}

// checkedName returns the name by which the client knows a program's operands. It knows a few under any folder.
func checkedName(words []Word) string {
	if base := baseName(first(words)); wordset.In(base, "rm rmdir cp mv tee") {
		return base
	}
	return first(words)
}

// operandFiles lists the paths among a program's operands. leads says that nothing stands before the program.
func operandFiles(words []Word, leads bool) []File {
	if len(words) == 0 {
		return nil
	}
	name, args := checkedName(words), words[1:]
	switch {
	case name == "cp" || name == "mv":
		return append(transferFiles(name, leads && words[0].Text == name, args), flaggedTransfer(name, args)...)
	case name == "sed" && (!readonly.SedReads(words) || slices.ContainsFunc(args, isGlob)):
		files := used(Reads|Writes|Guarded, sedOperands(args))
		kept := leads && !slices.ContainsFunc(args, isGlob) && readonly.SedOnlyPrints(words)
		for i := range files {
			files[i].Kept = kept
		}
		return files
	case name == "tee":
		return used(Writes|Guarded, slices.DeleteFunc(operandsOf(args, ""), func(w Word) bool {
			return wordset.In(w.Text, "/dev/null /dev/stdout /dev/stderr /dev/tty")
		}))
	case writers[name]:
		return used(Writes|Guarded, operandsOf(args, ""))
	}
	return used(Reads, slices.DeleteFunc(readOperands(name, args), func(w Word) bool {
		isStream := wordset.In(w.Text, "/dev/stdin /dev/stdout") || strings.HasPrefix(w.Text, "/dev/fd/")
		return isStream || name == "git" && w.Text == "/dev/null"
	}))
}

func used(use Use, words []Word) []File {
	var files []File
	for _, word := range words {
		files = append(files, File{Word: word, Use: use})
	}
	return files
}

// valuedFlags lists the readers whose flags the client knows, and those flags that take a value.
var valuedFlags = [][2]string{
	{"cut", "-d -f -c -b --delimiter --fields --characters --bytes --output-delimiter"},
	{"paste", "-d -sd --delimiters"},
	{"column", "-s -o -c --separator --output-separator"},
	{"comm", "--output-delimiter"},
	{"fold", "-w --width"},
	{"fmt", "-w -g --width --goal"},
	{"expand", "-t --tabs"},
	{"unexpand", "-t --tabs"},
	{"pr", "-h -l -w -o --header"},
	{"tac", "-s --separator"},
	{"numfmt", "-d --delimiter --suffix --format --from --to --field --padding"},
}

func readOperands(name string, args []Word) []Word {
	if i := slices.IndexFunc(valuedFlags, func(row [2]string) bool { return row[0] == name }); i >= 0 {
		return operandsOf(args, valuedFlags[i][1])
	}
	switch {
	case name == "cd":
		return orElse(operandsOf(args, ""), "~")
	case name == "ls":
		return orElse(operandsOf(args, ""), ".")
	case name == "find":
		return orElse(findOperands(args), ".")
	case name == "rg":
		return orElse(afterPattern(args, "-e --regexp", "-f --file", rgValued), ".")
	case wordset.In(name, "grep egrep fgrep"):
		files := afterPattern(args, "-e --regexp", "-f --file", grepValued)
		if slices.ContainsFunc(args, func(w Word) bool { return wordset.In(w.Text, "-r -R --recursive") }) {
			return orElse(files, ".")
		}
		return files
	case name == "sed":
		return sedOperands(args)
	case wordset.In(name, awks):
		return afterPattern(args, "-e --source", "-f --file", "-F -v --field-separator --assign")
	case name == "jq":
		if i := slices.IndexFunc(args, func(w Word) bool { return wordset.In(w.Text, "--args --jsonargs") }); i >= 0 {
			args = args[:i]
		}
		operands := operandsOf(args, "--arg --argjson --indent")
		return operands[min(1, len(operands)):]
	case name == "man": // A plain word names a page, unless -l makes it a file.
		local := slices.ContainsFunc(args, func(w Word) bool { return w.Text == "-l" })
		return slices.DeleteFunc(slices.Clone(operandsOf(args, "")), func(w Word) bool {
			return !local && !strings.ContainsAny(w.Text, "/.")
		})
	case name == "git":
		return gitOperands(args)
	case readers[name]:
		return operandsOf(args, "")
	}
	return nil
}

func orElse(words []Word, implied string) []Word {
	if len(words) == 0 {
		return []Word{literal(implied)}
	}
	return words
}

// operandsOf returns the words that are neither flags nor the values of the given flags.
func operandsOf(args []Word, valued string) []Word {
	var operands []Word
	for i := 0; i < len(args); i++ {
		switch text := args[i].Text; {
		case text == "--":
			return append(operands, args[i+1:]...)
		case wordset.In(text, valued):
			i++
		case text == "-" || !isFlag(text):
			operands = append(operands, args[i])
		default:
			if flag, value, ok := strings.Cut(text, "="); ok && fileFlags[flag] {
				operands = append(operands, literal(value))
			}
		}
	}
	return operands
}

// afterPattern returns the files of a program whose first operand is a pattern or a script, unless
// a flag gives that as text or in a file. Every word after the first operand counts, flags too.
func afterPattern(args []Word, textFlags, fileFlag, valued string) []Word {
	var files []Word
	hasPattern := false
	for i := 0; i < len(args); i++ {
		text := args[i].Text
		flag, value, attached := strings.Cut(text, "=")
		switch {
		case text == "--" || !isFlag(text):
			if text == "--" {
				i++
			}
			if !hasPattern {
				i++
			}
			return append(files, args[min(i, len(args)):]...)
		case attached && fileFlags[flag]:
			files, hasPattern = append(files, literal(value)), hasPattern || wordset.In(flag, fileFlag)
		case (wordset.In(text, fileFlag) || fileFlags[text]) && i+1 < len(args):
			i++
			files, hasPattern = append(files, args[i]), hasPattern || wordset.In(text, fileFlag)
		case len(text) > 2 && wordset.In(text[:2], fileFlag):
			files, hasPattern = append(files, literal(text[2:])), true
		case len(text) > 2 && wordset.In(text[:2], textFlags):
			hasPattern = true
		case wordset.In(flag, textFlags), wordset.In(flag, valued):
			hasPattern = hasPattern || wordset.In(flag, textFlags)
			if !attached {
				i++
			}
		}
	}
	return files
}

// sedOperands returns the files of sed. The client takes the e of -ne for a flag with its script attached.
func sedOperands(args []Word) []Word {
	args = slices.Clone(args)
	for i, arg := range args {
		if arg.Text == "" && i > 0 && args[i-1].Text == "-i" {
			args[i].Text = "-i"
		} else if len(arg.Text) > 2 && isShortFlags(arg.Text) && strings.HasSuffix(arg.Text, "e") {
			args[i].Text = "-en"
		}
	}
	return afterPattern(args, "-e --expression", "-f --file", "")
}

func findOperands(args []Word) []Word {
	var operands []Word
	inTests := false
	for i, arg := range args {
		switch {
		case wordset.In(arg.Text, "-H -L -P --"):
		case isFlag(arg.Text):
			inTests = true
			if (findPathTests[arg.Text] || strings.HasPrefix(arg.Text, "-newer")) && i+1 < len(args) {
				operands = append(operands, args[i+1])
			}
		case !inTests:
			operands = append(operands, arg)
		}
	}
	return operands
}

// gitOperands returns the paths of git diff and git grep, which can read outside the repository,
// below the folder that -C names (fixes/git-elsewhere).
func gitOperands(args []Word) []Word {
	var dir string
	below := func(name string) string {
		if dir == "" || startsWithAny(name, "/~") {
			return name
		}
		return strings.TrimSuffix(dir, "/") + "/" + name
	}
	for len(args) > 0 && isFlag(args[0].Text) {
		skip := 1
		if wordset.In(args[0].Text, "-C -c --git-dir --work-tree") {
			skip = min(2, len(args))
		}
		if args[0].Text == "-C" && skip == 2 {
			dir = below(args[1].Text)
		}
		args = args[skip:]
	}
	var operands []Word
	switch first(args) {
	case "diff":
		operands = slices.Clone(operandsOf(args[1:], ""))
	case "grep":
		operands = slices.Clone(afterPattern(args[1:], "-e", "-f", grepValued))
	}
	for i := range operands {
		operands[i].Text = below(operands[i].Text)
	}
	return operands
}

// transferFiles returns the paths of cp or mv. The last may be a folder that the others land in.
func transferFiles(name string, isPlain bool, args []Word) []File {
	operands := operandsOf(args, "")
	if len(operands) < 2 {
		return used(Writes|Guarded, operands)
	}
	sources, destination := operands[:len(operands)-1], operands[len(operands)-1]
	mistaken := name == "cp" && (!isPlain || !isSimpleCopy(args))
	use := Reads | Guarded
	if name == "mv" || mistaken {
		use |= Writes
	}
	var files []File
	for _, source := range sources {
		files = append(files, File{Word: source, Use: use, Mistaken: mistaken, Kept: name == "cp" && isPlain})
	}
	files = append(files, File{Word: destination, Use: Writes | Guarded})
	return append(files, used(Writes|Implied, landings(destination, sources))...)
}

var simpleCopyFlag = pattern.Regexp(`^(-[finpv]+|--)$`)

// isSimpleCopy reports whether the client tells the sources among cp's arguments from the destination. It does if
// no path has a ~ or a wildcard, and the flags come first and are of five letters (gaps/copy-with-flags).
func isSimpleCopy(args []Word) bool {
	for len(args) > 0 && simpleCopyFlag().MatchString(first(args)) {
		args = args[1:]
	}
	return !slices.ContainsFunc(args, func(w Word) bool { return w.Glob || startsWithAny(w.Text, "-~") })
}

// UncheckedFlags is a clause that says why the client cannot tell which files the command uses.
func (c *Command) UncheckedFlags() string {
	words := c.Program()
	switch name := checkedName(words); name {
	case "cp", "mv":
		if i := slices.IndexFunc(words, func(w Word) bool { return isFlag(w.Text) }); i >= 0 {
			return "the client cannot tell which files " + Quoted(name) + " changes once it has a flag such as " +
				Quoted(words[i].Text)
		}
	case "cd":
		i := slices.IndexFunc(words[1:], func(w Word) bool { return !isFlag(w.Text) || w.Text == "-" })
		if i >= 0 && i+2 < len(words) {
			return "`cd` with a word after its folder means something else in zsh"
		}
	}
	return ""
}

// FeedsFiles says how the program behind xargs would use the paths that xargs adds, which
// the client cannot check. It is 0 for any other command.
func (c *Command) FeedsFiles() Use {
	words := c.unwrapped()
	if first(words) != "xargs" {
		return 0
	}
	return useOf(launched("xargs", words))
}

// useOf says how a program would use further operands.
func useOf(words []Word) Use {
	var use Use
	for _, file := range operandFiles(append(slices.Clone(words), literal("a"), literal("b")), true) {
		use |= file.Use
	}
	return use
}

// IsWriter reports whether the client takes the program for one that changes files, whether or not it names any.
func (c *Command) IsWriter() bool {
	words := c.Program()
	return wordset.In(first(words), "mkdir touch rm rmdir cp mv") || first(words) == "sed" && !readonly.SedReads(words)
}
