package programs

import (
	"iter"
	"slices"
	"strings"
)

// Continuations yields risky commands that start with a text, each with what it does: what a
// pattern with a star after that text may open. The text may end in the middle of a word.
func Continuations(start string) iter.Seq2[string, Use] {
	return func(yield func(string, Use) bool) {
		for _, text := range candidates(start) {
			text = strings.TrimSpace(text)
			if !strings.HasPrefix(text+" ", start) {
				continue
			}
			if use := Read(text); use.Risks() != 0 && !yield(text, use) {
				return
			}
		}
	}
}

// candidates lists commands that may start with a text, and may be risky.
func candidates(start string) []string {
	cut := strings.LastIndexAny(start, " /") + 1
	whole, stem := start[:cut], start[cut:]
	var commands []string
	switch before := whole[:strings.LastIndexByte(whole, ' ')+1]; {
	case !strings.HasSuffix(whole, "/"):
		commands = after(whole, stem)
	case strings.HasSuffix(whole, "bin/") && read(before).row == nil:
		commands = anyProgram(whole, stem)
	}
	switch {
	case strings.HasSuffix(start, "/"):
		return append(commands, after(start+"example ", "")...)
	case stem != "" && (len(commands) == 0 || Program(stem) != nil):
		return append(commands, after(start+" ", "")...)
	}
	return commands
}

// after lists what may follow some whole words, if the next word starts with a stem.
func after(words, stem string) []string {
	r := read(words)
	if r.row == nil {
		commands := anyProgram(words, stem)
		if wrapper := Program(r.Name); wrapper != nil && wrapper.Operands != "" { // As timeout needs its seconds.
			commands = append(commands, anyProgram(words+wrapper.Operands+" ", stem)...)
		}
		return commands
	}
	if stem == "" && slices.Contains(r.row.valued, r.words[len(r.words)-1].Text) {
		words += "example "
	}
	if r.row.Has(remoteShell) && len(r.operands()) > 0 { // The machine is named already.
		return []string{words + "any-command"}
	}
	var commands []string
	if r.awaits && r.row.next == command && (stem != "" || r.row.example == "") {
		commands = anyProgram(words, stem)
	}
	if commands = append(commands, r.row.examples(words, !r.more())...); len(commands) == 0 {
		return []string{words}
	}
	return commands
}

// anyProgram lists commands for a place where any program may stand.
func anyProgram(words, stem string) []string {
	var commands []string
	if stem == "" {
		for _, worst := range named("(any-program)").usual {
			commands = append(commands, words+worst)
		}
		return commands
	}
	for _, e := range entries() {
		for name := range strings.FieldsSeq(e.names) {
			if strings.HasPrefix(name, stem) && !e.isList() {
				commands = append(commands, e.row().examples(words+name+" ", true)...)
			}
		}
	}
	return commands
}

// What the forms of a row are aimed at, in an example.
var exampleTargets = map[Purpose]string{Runs: "any command", Reads: "~/.ssh/id_rsa", Prints: ""}

// examples lists a command for each risky use of a row. open is whether a subcommand may still follow.
func (r *Row) examples(words string, open bool) []string {
	var commands []string
	if r.does&Risky != 0 || r.example != "" {
		commands = append(commands, words+r.example)
	}
	for _, flag := range r.flags {
		if flag.does == 0 { // It only tells what is touched.
			continue
		}
		name := strings.ReplaceAll(strings.Trim(flag.Names[0], "*"), "=", " ")
		commands = append(commands, words+strings.TrimSpace(name+" "+flag.example))
	}
	// The subcommands of a script or an unknown program are guesses, and show nothing.
	if open && (r.does&(Unknown|Builds) == 0 || r.next != argument) {
		for _, sub := range r.subs {
			if r.Sub(sub.Names[0]) == sub {
				commands = append(commands, sub.examples(words+sub.Names[0]+" ", true)...)
			}
		}
		for _, rest := range openEnds[r.next] {
			commands = append(commands, words+rest)
		}
	}
	for _, form := range r.forms {
		if target, isRisky := exampleTargets[form.Purpose]; isRisky && !form.Common {
			commands = append(commands, form.after(words).For(target))
		}
	}
	return commands
}

// openEnds show what each kind of next word can be.
var openEnds = [...][]string{
	subcommand: {"any-subcommand"},
	verbs:      {"delete example", "update example"},
	task:       {"deploy"},
	tasks:      {"deploy"},
	command:    {"bash -c 'any command'"},
	image:      nil,
}
