package programs

import (
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"gatewalk/rules/shell"
	"gatewalk/rules/shell/internal/wordlist"
	"gatewalk/rules/shell/secretfiles"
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
	// OnFiles says that an unknown program is used as a converter or a compiler is: with no subcommand,
	// on ordinary files or a local server, and with no configuration, script or host.
	OnFiles bool
}

// These bound the work on a long command.
const (
	mostWords = 64
	mostBytes = 2048
)

// Read says what a simple command does, in Bash or PowerShell. It stops at the first operator.
func Read(text string) Use {
	text = text[:min(len(text), mostBytes)]
	slot := &recent[len(text)%len(recent)]
	known := slot.Load()
	if known == nil || known.text != text {
		known = &reading{text, use(text)}
		slot.Store(known)
	}
	return known.Use
}

// recent holds the latest commands, by their length. Advice asks about one many times over.
var recent [16]atomic.Pointer[reading]

type reading struct {
	text string
	Use
}

func use(text string) Use {
	r := read(text)
	switch {
	case r.row == nil && r.Name == "":
	case r.row == nil || r.awaits && r.row.does == 0 && (r.row.next == script || r.row.next == command):
		r.Does |= bare(r.Name)
	case r.awaits && r.row.does == 0:
		r.Does |= Looks // It prints its help.
	case r.awaits:
		r.Does |= r.row.does
	case !r.unnamed:
		if prefix := text[:r.end]; !strings.ContainsAny(prefix, "*$`\n") {
			r.Prefix = prefix
		}
	}
	return r.Use
}

// bare says what a wrapper or an interpreter does with nothing to run.
func bare(name string) Ability {
	switch name {
	case "env":
		return Uncovers
	case "time", "nice", "arch", "xargs":
		return Looks
	}
	return RunsCode // It reads its input, or starts a shell.
}

// reader walks down the tables along the words of a command.
type reader struct {
	Use
	words   []shell.Token
	at      int  // The next word.
	end     int  // Where the last word of the prefix ends.
	row     *row // The row reached; nil if a program's name is still to come.
	awaits  bool // The words ended before they said what it does.
	unnamed bool // No prefix says what it does.
}

func read(text string) *reader {
	r := &reader{words: shell.FirstWords(text[:min(len(text), mostBytes)], mostWords)}
	for r.program() {
	}
	return r
}

// take makes the next word part of the prefix.
func (r *reader) take() shell.Token {
	word := r.words[r.at]
	r.at, r.end = r.at+1, word.At.End
	return word
}

// program reads one program with its own words, and reports whether another command follows.
func (r *reader) program() bool {
	for r.at < len(r.words) && shell.IsAssignment(r.words[r.at].Raw) {
		r.take()
	}
	if r.row = nil; r.at == len(r.words) {
		return false
	}
	if r.Name != "" {
		r.Inner = r.words[r.at].At.Start
	}
	inner, wraps := shell.Wraps(r.words[r.at:])
	inner += r.at
	word := strings.Trim(r.take().Raw, `"'`)
	r.Name, r.row = word[strings.LastIndexAny(word, `/\`)+1:], lookUp(word)
	switch {
	case wraps && (r.row == nil || r.row.next == command && r.sub() == nil):
		if r.row != nil {
			r.Does |= r.row.does
		}
		r.at, r.end = inner, r.words[inner-1].At.End
		return true
	case r.row != nil:
	case strings.ContainsAny(word, "$`*?"):
		r.row = &anyCode
	case strings.ContainsAny(word, `/\`) && !strings.Contains(word, "bin/") || IsScript(word):
		r.script(word)
	case isCmdlet(word):
		r.row = &row{does: orElse(ByName(word), Unknown)}
	default:
		r.row = &row{does: Unknown | ByName(word)&Severe&^RunsCode, subs: verbsOfAnyProgram}
		r.OnFiles = worksOnFiles(r.words[r.at:])
	}
	for r.descend() {
		if r.row.next == command && r.sub() == nil {
			r.skipFlags()
			if r.at < len(r.words) && r.sub() == nil {
				r.Does |= r.row.does
				return true
			}
		}
	}
	return false
}

var anyCode = row{does: RunsCode}

func worksOnFiles(args []shell.Token) (does bool) {
	for i, arg := range args {
		text := strings.ToLower(arg.Text)
		isLocal := strings.Contains(text, "://localhost") || strings.Contains(text, "://127.0.0.1")
		extension := path.Ext(text)
		if i == 0 && isName(text) || isName(strings.TrimLeft(text, "-")) && ByName(text)&Severe != 0 || strings.Contains(text, "@") ||
			strings.Contains(text, "://") && !isLocal || !IsFlag(text) && (IsScript(text) || wordlist.Has(instructionFiles, extension)) {
			return false
		}
		does = does || isLocal || len(extension) > 1 && isName(extension[1:]) && !wordlist.Has(".com .org .net .io .dev .local", extension)
	}
	return does && len(args) > 1 // A lone file is as likely to be run, sent or deleted.
}

// instructionFiles are the endings of files that tell a program what to do, and where.
const instructionFiles = ".yml .yaml .json .toml .ini .conf .cfg .xml .hcl .tf .sql .js .mjs .ts .rb .pl .lua .env .jar"

func isCmdlet(word string) bool {
	verb, thing, ok := strings.Cut(word, "-")
	return ok && verb != "" && thing != "" && 'A' <= verb[0] && verb[0] <= 'Z' && 'A' <= thing[0] && thing[0] <= 'Z'
}

func orElse(does, otherwise Ability) Ability {
	if does == 0 {
		return otherwise
	}
	return does
}

// sub returns the row for the next word, if the current one lists it.
func (r *reader) sub() *row {
	if r.at == len(r.words) {
		return nil
	}
	return find(r.row.subs, r.words[r.at].Text)
}

// descend takes the word that says more about the current row, and reports whether there was one.
func (r *reader) descend() bool {
	if r.row.next == command && r.sub() == nil && r.at < len(r.words) && !IsFlag(r.words[r.at].Text) {
		return true
	}
	if r.at == len(r.words)-1 && r.asksAbout() {
		r.Does, r.row, r.unnamed = r.Does|Looks, &row{}, true
		return false
	}
	if r.row.next != argument {
		r.skipFlags()
	}
	switch sub := r.sub(); {
	case sub != nil:
		r.Name += " " + r.take().Text
		r.row = sub
		return true
	case r.row.next == argument:
		r.arguments()
	case r.at == len(r.words):
		r.awaits = true
	case r.row.next == command:
		return true
	default:
		r.unlisted()
		return true
	}
	return false
}

// asksAbout reports whether the next word only asks for help or a version. A script may ignore that.
func (r *reader) asksAbout() bool {
	word := r.words[r.at].Text
	return r.Script == "" && (wordlist.Has("--version -version --help", word) || r.row.next != argument && wordlist.Has("-V -h version", word) && r.row.next != tasks && r.row.next != task)
}

// unlisted takes a word that the current row has no sub for.
func (r *reader) unlisted() {
	from, name := r.row, r.words[r.at].Text
	to := &row{flags: from.flags}
	switch r.row = to; {
	case from.next == script && (name == "-" || strings.ContainsAny(name, "\n$`@") || strings.Contains(name, "://")):
		r.row = &anyCode
		return
	case from.next == script:
		r.Name += " " + r.take().Text
		if r.row = lookUp(name); r.row == nil || len(path.Ext(name)) < 2 && name != "artisan" {
			r.script(name)
		}
		return
	case from.next == task && len(from.subs) > 0 && lookUp(name) != nil && lookUp(name).next != argument: // As in pnpm prisma migrate.
		r.row = lookUp(name)
	case from.next == task && wordlist.Has(".ts .js .mjs .tsx", path.Ext(name)):
		r.script(name)
	case from.next == image && strings.ContainsAny(name, ":/") && r.Does&RunsCode == 0:
		to.does, to.flags = Installs, nil
	case from.next == image:
		r.row = &anyCode
		return
	case !isName(name):
		to.does, r.unnamed = orElse(from.does, Unknown)|ByName(name)&Uncovers, true
		return
	case from.next == noun:
		to.does = from.does
	case from.next == task:
		to.does = orElse(ByName(name), Builds)
	case from.next == tasks:
		to.does = orElse(ByName(name), Builds) | MoreTasks
	case from.next == verbs && !isVerb(name):
		to.next, to.valued, to.does = verbs, from.valued, Unknown
		r.Does |= ByName(name) & Uncovers
	case from.next == verbs && ByName(name)&(Looks|Severe) == 0:
		to.does = Publishes // All else changes something out there.
	default:
		to.does = orElse(ByName(name), Unknown)
	}
	r.Name += " " + r.take().Text
}

// isVerb tells the describe-instances of aws ec2 describe-instances from the ec2.
func isVerb(name string) bool {
	verb, _, _ := strings.Cut(name, "-")
	return ByName(verb)&^(Uncovers|Builds) != 0 && !wordlist.Has("run deploy logs", name) || wordlist.Has(changingVerbs, verb)
}

// script makes a row for a file that is run. Its name, and the word after it, tell what it is for.
func (r *reader) script(file string) {
	r.Script = file
	if strings.HasPrefix(file, "/tmp/") || strings.HasPrefix(file, "/dev/") { // Whoever runs it has just written it.
		r.Does |= RunsCode
	}
	name := strings.TrimSuffix(file[strings.LastIndexAny(file, `/\`)+1:], path.Ext(file))
	r.row = &row{does: Builds | ByName(name)&Risky, subs: verbsOfAnyProgram}
	if r.at < len(r.words) && r.sub() != nil {
		r.Does |= r.row.does
	}
}

// skipFlags takes the flags before a row's next word into the prefix.
func (r *reader) skipFlags() {
	for r.at < len(r.words) && IsFlag(r.words[r.at].Text) && r.sub() == nil {
		does := r.flagged(r.at)
		if r.Does |= does; does&RunsCode != 0 && r.row.next == script {
			if r.row, r.unnamed = &anyCode, true; r.at+1 < len(r.words) && wordlist.Has(shells, r.Name) {
				r.Inner = r.words[r.at+1].At.Start
			}
			return
		}
		if wordlist.Has(r.row.valued, r.take().Text) && r.at < len(r.words) {
			r.take()
		}
	}
}

// arguments judges the words after the prefix.
func (r *reader) arguments() {
	r.Does |= r.row.does
	r.unnamed = r.unnamed || r.row == &anyCode
	for i := r.at; i < len(r.words); i++ {
		r.Does |= r.flagged(i)
		text := r.words[i].Text
		if r.row.does&(MoreTasks|Unknown) != 0 && isName(text) {
			r.Does |= ByName(text) & Risky
		}
		if file := text[strings.LastIndexAny(text, "@=")+1:]; strings.ContainsAny(file, "./") && !IgnoresContent(r.Name) {
			if _, secret := secretfiles.Find(strings.Replace(file, "$HOME", "~", 1), "~"); secret {
				r.Does |= Uncovers
			}
		}
	}
}

// flagged returns what word i adds to the current row.
func (r *reader) flagged(i int) (does Ability) {
	word := r.words[i].Text
	name, _, _ := strings.Cut(word, "=")
	for _, f := range slices.Concat(r.row.flags, r.row.rare) {
		matches := wordlist.Has(f.names, name) || wordlist.Has(f.names, word) || !IsFlag(word) && wordlist.Has(f.names, "*") ||
			i+1 < len(r.words) && IsFlag(word) && wordlist.Has(f.names, word+"="+strings.ToUpper(r.words[i+1].Text))
		if IsFlag(word) && word[1] != '-' && len(word) > 2 && !wordlist.Has(r.row.valued, word[:2]) {
			matches = matches || wordlist.Has(f.names, word[:2]+"="+word[2:])
			for j := 1; j < len(word) && len(word) <= 6; j++ { // As in -rf.
				matches = matches || wordlist.Has(f.names, "-"+word[j:j+1])
			}
		}
		if matches {
			does |= f.does
		}
	}
	return does
}

// IsFlag reports whether a word is a flag. A lone - is none.
func IsFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

// isName reports whether a word looks like a subcommand or a task, rather than a file or a value.
func isName(word string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	return word != "" && strings.IndexByte(letters+":", word[0]) >= 0 && strings.Trim(word, letters+"0123456789-_:") == ""
}
