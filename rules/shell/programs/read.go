package programs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"gatewalk/rules/shell"
)

// Use is what one simple command does.
type Use struct {
	Does Ability // With just these arguments.
	// Prefix is the start that says what it does, without what it does it to: as deep as a careful
	// rule goes. It is empty if no start says that, as for python -c. It may still open risks.
	Prefix string
	// Name is the program with its subcommands, without variables, wrappers, folders and flags.
	Name string
	// Script is the file that it runs, if it names one. Does takes that for the project's own.
	Script string
	// Inner is where the last command that it runs starts, as after sudo or uv run; or 0.
	Inner int
	// Remote is the shell line that it runs on another machine. Does leaves that out.
	Remote string
	// OnFiles says that an unknown program is used as a converter or a compiler is: with no subcommand,
	// on ordinary files or a local server, and with no configuration, script or host.
	OnFiles bool
	// FarFetched is the part of Does that rests on a rare flag, or on the name of a task that may not exist.
	FarFetched Ability
	// Rows are what the table has on its wrappers, its program and its subcommands, in that order.
	Rows []*Row
}

// Has reports whether one of the command's rows has a trait.
func (u Use) Has(trait Trait) bool {
	return slices.ContainsFunc(u.Rows, func(row *Row) bool { return row.Has(trait) })
}

// Risks returns those of its abilities that deserve a thought.
func (u Use) Risks() Ability { return u.Does & Risky }

// Rarely returns what the rare flags of its rows could add.
func (u Use) Rarely() (does Ability) {
	for _, row := range u.Rows {
		for _, flag := range row.rare {
			does |= flag.does
		}
	}
	return does
}

// NeedsHost reports whether a command cannot do its work in a sandbox.
func (u Use) NeedsHost() bool {
	onlyAsks := u.Does == Looks && u.Prefix == "" // For its version, say.
	return u.Does&ChangesSystem != 0 || !onlyAsks && u.Has(NeedsHost)
}

// These bound the work on a long command.
const (
	mostWords = 64
	mostBytes = 2048
)

// Read says what a simple command does, in Bash or PowerShell. It stops at the first operator.
func Read(text string) Use {
	r := read(text)
	switch {
	case r.row == nil && r.Name == "":
	case r.row == nil || r.awaits && r.row.does == 0 && (r.row.next == script || r.row.next == command):
		r.Does |= cmp.Or(r.alone, RunsCode) // With nothing to run, most read their input or start a shell.
	case r.awaits:
		r.Does |= cmp.Or(r.row.does, Looks) // Most print their help.
	case !r.unnamed && !strings.ContainsAny(text[:r.end], "*$`\n"):
		r.Prefix = text[:r.end]
	}
	return r.Use
}

// reader walks down the table along the words of a command.
type reader struct {
	Use
	words   []shell.Token
	at      int     // The next word.
	end     int     // Where the last word of the prefix ends.
	row     *Row    // The row reached; nil if a program's name is still to come.
	alone   Ability // That of the last row that was entered.
	awaits  bool    // The words ended before they said what it does.
	unnamed bool    // No prefix says what it does.
}

func read(text string) *reader {
	r := &reader{words: shell.FirstWords(text[:min(len(text), mostBytes)], mostWords)}
	for r.program() {
	}
	return r
}

var anyCode = Row{does: RunsCode}

func (r *reader) more() bool { return r.at < len(r.words) }

// take makes the next word part of the prefix.
func (r *reader) take() shell.Token {
	word := r.words[r.at]
	r.at, r.end = r.at+1, word.At.End
	return word
}

// enter goes on with a row of the table, which may be nil.
func (r *reader) enter(row *Row) {
	if r.row, r.alone = row, 0; row != nil {
		r.Rows, r.alone = append(r.Rows, row), row.alone
	}
}

// sub returns the row for the next word, if the current one lists it.
func (r *reader) sub() *Row {
	if !r.more() {
		return nil
	}
	return r.row.Sub(r.words[r.at].Text)
}

// wraps reports whether the next word is a command of its own, or a flag before one.
func (r *reader) wraps() bool { return r.row.next == command && r.sub() == nil }

// program reads one program with its own words, and reports whether another command follows.
func (r *reader) program() bool {
	for r.more() && shell.IsAssignment(r.words[r.at].Raw) {
		r.take()
	}
	if r.row = nil; !r.more() {
		return false
	}
	if r.Name != "" {
		r.Inner = r.words[r.at].At.Start
	}
	inner, isWrapper := shell.Wraps(r.words[r.at:])
	inner += r.at
	word := strings.Trim(r.take().Raw, `"'`)
	r.Name = baseName(word)
	r.enter(Program(word))
	if isWrapper && (r.row == nil || r.wraps()) {
		if r.row != nil {
			r.Does |= r.row.does
		}
		r.at, r.end = inner, r.words[inner-1].At.End
		return true
	}
	if r.row == nil {
		r.unlistedProgram(word)
	}
	for r.descend() {
		if !r.wraps() {
			continue
		}
		if r.skipFlags(); r.more() && r.sub() == nil {
			r.Does |= r.row.does
			return true
		}
	}
	return false
}

// unlistedProgram makes a row for a program that the table lacks.
func (r *reader) unlistedProgram(word string) {
	switch {
	case strings.ContainsAny(word, "$`*?"):
		r.row = &anyCode
	case strings.ContainsAny(word, `/\`) && !strings.Contains(word, "bin/") || IsScript(word):
		r.script(word)
	case isCmdlet(word):
		r.row = &Row{does: cmp.Or(ByName(word), Unknown)}
	default:
		r.row = &Row{does: Unknown | ByName(word)&Severe&^RunsCode, subs: named("(subcommands)").subs}
		r.OnFiles = worksOnFiles(r.words[r.at:])
	}
}

// descend takes the word that says more about the current row, and reports whether there was one.
func (r *reader) descend() bool {
	if r.wraps() && r.more() && !IsFlag(r.words[r.at].Text) {
		return true
	}
	if r.at == len(r.words)-1 && r.asksAbout() {
		r.Does, r.row, r.unnamed = r.Does|Looks, &Row{}, true
		return false
	}
	if r.row.next != argument {
		r.skipFlags()
	}
	switch sub := r.sub(); {
	case sub != nil:
		if r.row.next == tasks {
			r.FarFetched |= sub.does
		}
		r.Name += " " + r.take().Text
		r.enter(sub)
	case r.row.next == argument:
		r.arguments()
		return false
	case !r.more():
		r.awaits = true
		return false
	case r.row.next == script:
		r.scriptWord()
	case r.row.next != command:
		r.unlistedWord()
	}
	return true
}

// asksAbout reports whether the next word only asks for help or a version. A script may ignore that.
func (r *reader) asksAbout() bool {
	switch r.words[r.at].Text {
	case "--version", "-version", "--help":
		return r.Script == ""
	case "-V", "-h", "version":
		return r.Script == "" && !slices.Contains([]next{argument, task, tasks}, r.row.next)
	}
	return false
}

// scriptWord takes the word that tells an interpreter what to run.
func (r *reader) scriptWord() {
	name := r.words[r.at].Text
	if name == "-" || strings.ContainsAny(name, "\n$`@") || strings.Contains(name, "://") {
		r.row = &anyCode
		return
	}
	r.Name += " " + r.take().Text
	if row := Program(name); row.Has(isScript) {
		r.enter(row)
	} else {
		r.script(name)
	}
}

// unlistedWord takes a word that the current row has no sub for.
func (r *reader) unlistedWord() {
	from, name := r.row, r.words[r.at].Text
	to := &Row{flags: from.flags}
	r.row = to
	switch {
	case from.next == task && len(from.subs) > 0 && hasSubcommands(Program(name)): // As in pnpm prisma migrate.
		r.enter(Program(name))
	case from.next == task && IsCode(name):
		r.script(name)
	case from.next == image && strings.ContainsAny(name, ":/") && r.Does&RunsCode == 0:
		to.does, to.flags = Installs, nil
	case from.next == image:
		r.row = &anyCode
		return
	case !IsName(name):
		to.does, r.unnamed = cmp.Or(from.does, Unknown)|ByName(name)&Uncovers, true
		return
	case from.next == noun:
		to.does = from.does
	case from.next == task:
		to.does = cmp.Or(ByName(name), Builds)
		r.FarFetched |= to.does
	case from.next == tasks:
		to.does = cmp.Or(ByName(name), Builds) | MoreTasks
		r.FarFetched |= to.does
	case from.next == verbs && !isVerb(name):
		to.next, to.valued, to.does = verbs, from.valued, Unknown
		r.Does |= ByName(name) & Uncovers
	case from.next == verbs && ByName(name)&(Looks|Severe) == 0:
		to.does = Publishes // All else changes something out there.
	default:
		to.does = cmp.Or(ByName(name), Unknown)
	}
	r.Name += " " + r.take().Text
}

func hasSubcommands(row *Row) bool { return row != nil && row.next != argument }

// script makes a row for a file that is run. Its name, and the word after it, tell what it is for.
func (r *reader) script(file string) {
	r.Script = file
	if strings.HasPrefix(file, "/tmp/") || strings.HasPrefix(file, "/dev/") { // Whoever runs it has just written it.
		r.Does |= RunsCode
	}
	name := strings.TrimSuffix(baseName(file), path.Ext(file))
	r.row = &Row{does: Builds | ByName(name)&Risky, subs: named("(subcommands)").subs}
	if r.sub() != nil {
		r.Does |= r.row.does
	}
}

// skipFlags takes the flags before a row's next word into the prefix.
func (r *reader) skipFlags() {
	for r.more() && IsFlag(r.words[r.at].Text) && r.sub() == nil {
		does := r.flagged(r.at)
		if r.Does |= does; does&RunsCode != 0 && r.row.next == script {
			if r.row.Has(isShell) && r.at+1 < len(r.words) {
				r.Inner = r.words[r.at+1].At.Start
			}
			r.row, r.unnamed = &anyCode, true
			return
		}
		if slices.Contains(r.row.valued, r.take().Text) && r.more() {
			r.take()
		}
	}
}
