// Package programs knows what commands can do: which only look, which build the project, and which
// run any code, destroy or publish. None of it decides a verdict; it informs advice.
//
// The facts are rows in the folder table, whose README gives the format. They hold what programs are
// ordinarily used for, not every way to abuse them. Building or testing a project runs its code, and
// counts as harmless all the same.
package programs

import (
	"cmp"
	"iter"
	"slices"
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
	Acts                              // An MCP tool whose name says that it changes something, or runs what it is given.
	Installs                          // A package of the caller's choice.
	Overwrites                        // It replaces or removes the files, or the local changes, that it names.
	Unknown                           // Nothing is known of it.

	MoreTasks // Further words name further tasks, as in make test deploy.
	Builds    // It builds, tests, formats or runs the project.
	Edits     // It adds to the project or its history, in a way that can be taken back.
	Looks     // It only looks.

	// Severe are the abilities that hardly anyone means to grant in advance.
	Severe = RunsCode | Destroys | Publishes | Uncovers | ChangesSystem | Acts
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

var riskWords = map[Ability]string{
	RunsCode:      "can run any code",
	Destroys:      "can destroy work for good",
	Publishes:     "can change things for other people",
	Uncovers:      "can reveal a secret",
	ChangesSystem: "can change the system, or a tool's settings",
	Acts:          "changes or runs something, as its name says",
	Installs:      "installs other people's code",
	Overwrites:    "can overwrite files or local changes",
	Unknown:       "is not known to gatewalk",
}

// Words says the worst of a set's abilities, as the rest of a sentence about a command.
func (a Ability) Words() string { return cmp.Or(riskWords[a&-a], "is harmless") }

// Trait is a set of facts about a program that are no abilities.
type Trait uint16

// The traits.
const (
	NeedsHost      Trait = 1 << iota // It cannot do its work in a sandbox.
	RemotePaths                      // Its paths may lie on another machine, or in a container.
	NamesOnly                        // It never reads the files, or reaches the hosts, that it names.
	OnFolders                        // What it names is usually a folder.
	Filter                           // Given no file, it reads its input.
	StopsProcesses                   // As kill does.
	FlagsAnywhere                    // Its flags may follow its operands.
	SeldomRespelt                    // Hardly anyone writes its aliases and synonyms by chance.
	Echoes                           // It prints its arguments.
	isShell                          // The code that it is given is a shell command.
	downloads                        // It fetches packages.
	isScript                         // An interpreter runs it, as in php artisan.
	remoteShell                      // It runs what follows its first operand on that machine.
)

// Row is a program, or a subcommand of one. Rows are shared: callers must not change one.
type Row struct {
	Names   []string
	Traits  Trait
	Secrets []string // The patterns of [secretfiles.All] in which it keeps its login.
	Tasks   string   // The file that it takes its tasks from.

	// How it is ordinarily spelt.
	Operands string     // What it is usually given.
	Spare    string     // A flag that changes little.
	Leading  string     // A flag, with its value, that goes before its subcommand.
	Aliases  []string   // Whole commands that mean the same, itself included.
	Synonyms [][]string // Flags that mean the same.

	does    Ability // Unless one of subs follows.
	alone   Ability // What a wrapper does with nothing to run.
	example string  // Arguments that show what it does.
	usual   []string
	touches []string // What it does to paths and hosts.
	fetches []string // The same, for those of its subcommands that download packages.
	forms   []Form
	next    next
	valued  []string // The flags before the next word that take a value.
	subs    []*Row
	// flags add their abilities to the row. In their names "-X=PUT" is a flag with that value, "*" any
	// operand, and "*text*" any word that holds the text.
	flags []*Row
	// rare are flags so far from ordinary use that a rule for the row is not said to open them.
	rare []*Row
}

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

// Sub returns the row of a subcommand, or nil.
func (r *Row) Sub(name string) *Row {
	for _, sub := range r.subs {
		if slices.Contains(sub.Names, name) {
			return sub
		}
	}
	return nil
}

// Has reports whether the row has a trait. A nil row has none.
func (r *Row) Has(trait Trait) bool { return r != nil && r.Traits&trait != 0 }
