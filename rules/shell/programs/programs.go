// Package programs knows what commands can do: which only look, which build the project, and which
// run any code, destroy or publish. None of it decides a verdict; it informs advice.
//
// The tables hold what programs are ordinarily used for, not every way to abuse them. Building or
// testing a project runs its code, and counts as harmless all the same.
package programs

import (
	"iter"
	"path"
	"strings"
	"sync"
	"unicode"

	"gatewalk/rules/shell"
	"gatewalk/rules/shell/internal/wordlist"
)

// Ability is a set of things that a command can do.
type Ability uint16

// The abilities, the worst first.
const (
	RunsCode      Ability = 1 << iota // Code or a command of the caller's choice.
	Destroys                          // Work or data, for good.
	Publishes                         // It changes what other people see or use, or sends data away.
	Uncovers                          // It shows a secret.
	ChangesSystem                     // Services, processes, users, or settings beyond the project.
	Installs                          // A package of the caller's choice.
	Overwrites                        // It replaces or removes the files, or the local changes, that it names.
	Unknown                           // Nothing is known of it.

	MoreTasks // Further words name further tasks, as in make test deploy.
	Builds    // It builds, tests, formats or runs the project.
	Edits     // It adds to the project or its history, in a way that can be taken back.
	Looks     // It only looks.

	// Severe are the abilities that hardly anyone means to grant in advance.
	Severe = RunsCode | Destroys | Publishes | Uncovers | ChangesSystem
	// Risky are those that a careful person thinks about before granting them.
	Risky = Severe | Installs | Overwrites | Unknown
)

// Each yields the single abilities of a set, the worst first.
func (a Ability) Each() iter.Seq[Ability] {
	return func(yield func(Ability) bool) {
		for rest := a; rest != 0 && yield(rest&-rest); {
			rest &= rest - 1
		}
	}
}

// Words says the worst of a set's abilities, as the rest of a sentence about a command.
func (a Ability) Words() string {
	switch a & -a {
	case RunsCode:
		return "can run any code"
	case Destroys:
		return "can destroy work for good"
	case Publishes:
		return "changes things for other people"
	case Uncovers:
		return "can reveal a secret"
	case ChangesSystem:
		return "changes the system"
	case Installs:
		return "installs other people's code"
	case Overwrites:
		return "can overwrite files or local changes"
	case Unknown:
		return "is not known to gatewalk"
	default:
		return "is harmless"
	}
}

// NeedsHost reports whether a command cannot do its work in a sandbox.
func (u Use) NeedsHost() bool {
	program, _, _ := strings.Cut(u.Name, " ")
	onlyAsks := u.Does == Looks && u.Prefix == "" // For its version, say.
	return u.Does&ChangesSystem != 0 || !onlyAsks && wordlist.Has("docker podman nerdctl docker-compose tmux ssh scp open xdg-open code osascript adb simctl kind minikube k3d vagrant", program)
}

// row is a program, or a subcommand of one.
type row struct {
	names  string
	does   Ability // Unless one of subs follows.
	eg     string  // Arguments that show what it does.
	next   next
	valued string // The flags before the next word that take a value.
	flags  []flag
	rare   []flag // Like flags, but so far from ordinary use that a rule for the row is not said to open them.
	subs   []row
}

// flag lists words that add an ability to a row. "-X=PUT" is a flag with that value, and "*" any operand.
type flag struct {
	names string
	does  Ability
	eg    string // What follows the first name, in an example.
}

// runsWith makes the rare flags with which a program runs a command of the caller's choice.
func runsWith(names string) []flag { return []flag{{names: names, does: RunsCode}} }

// next says what the first word after a row is, if it is none of its subs.
type next uint8

const (
	argument   next = iota // What it acts on. The prefix ends before it.
	subcommand             // A subcommand, judged by its name.
	noun                   // A kind of thing, as in kubectl get pods. It changes nothing in what the row does.
	verbs                  // The first of some groups that end in a verb, as in aws s3 ls.
	task                   // A script or target that the project defines.
	tasks                  // The first of several.
	script                 // A file to run.
	command                // Another command.
	image                  // A container image. No flag after it can widen the container.
)

// lookUp returns the row for a program, or nil.
func lookUp(word string) *row {
	name := strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:])
	name, _, _ = strings.Cut(name, "@") // As in npx prettier@3.
	if r := programNamed(name); r != nil {
		return r
	}
	if plain := shell.ProgramName(name); plain != name && !strings.HasSuffix(name, ".ps1") {
		return programNamed(plain)
	}
	return nil
}

func programNamed(name string) *row {
	if r, ok := found.Load(name); ok {
		return r.(*row)
	}
	for _, table := range tables {
		if r := find(table, name); r != nil {
			found.Store(strings.Clone(name), r)
			return r
		}
	}
	return nil
}

// found holds the rows that were looked up, by name. An index of them all would cost every check more than it saves.
var found sync.Map

var tables = [][]row{unixTools, sourceControl, languages, operations}

func find(rows []row, name string) *row {
	for i := range rows {
		if wordlist.Has(rows[i].names, name) {
			return &rows[i]
		}
	}
	return nil
}

// ByName guesses what a subcommand, task or script does from the words of its name. In camel case the
// first word is the verb, so deployDocs publishes and assembleRelease does not; the last may name a secret.
func ByName(name string) Ability {
	does := meaningOf(name)
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune(":-_./,", r) }) {
		if part != name {
			does |= meaningOf(part)
		}
		if second := 1 + strings.IndexFunc(part[1:], unicode.IsUpper); second > 1 {
			does |= meaningOf(part[:second]) | meaningOf(part[strings.LastIndexFunc(part, unicode.IsUpper):])&Uncovers
		}
	}
	if wordlist.Has(emptiesDatabase, strings.Join(strings.FieldsFunc(strings.ToLower(name), unicode.IsPunct), "")) {
		does |= Destroys
	}
	return does
}

func meaningOf(word string) (does Ability) {
	word = strings.ToLower(word)
	for _, meaning := range meanings {
		if wordlist.Has(meaning.names, word) {
			does |= meaning.does
		}
	}
	return does
}

// IsScript reports whether a file's name says that it can be run.
func IsScript(name string) bool {
	return wordlist.Has(".sh .bash .zsh .py .exe .bat .cmd .ps1", path.Ext(name))
}

// IgnoresContent reports whether a program never reads the files, or reaches the hosts, that it names.
func IgnoresContent(program string) bool {
	return wordlist.Has("echo printf cd ls test [ mkdir touch basename dirname stat du tree rm chmod", program)
}

// LeadingFlag returns a flag, with its value, that a program takes before its subcommand, or "".
func LeadingFlag(program string) string {
	r := lookUp(program)
	if r == nil || r.valued == "" || r.next == argument || r.next == script || r.next == command {
		return ""
	}
	first, _, _ := strings.Cut(r.valued, " ")
	if wordlist.Has("-C --prefix --cwd", first) {
		return first + " ."
	}
	return first + " dev"
}
