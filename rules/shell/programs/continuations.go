package programs

import (
	"iter"
	"strings"
)

// Continuations yields risky commands that start with a text, each with what it does: what a
// pattern with a star after that text may open. The text may end in the middle of a word.
func Continuations(start string) iter.Seq2[string, Ability] {
	return func(yield func(string, Ability) bool) {
		cut := strings.LastIndexAny(start, " /") + 1
		whole, stem := start[:cut], start[cut:]
		var commands []string
		if !strings.HasSuffix(whole, "/") {
			commands = after(whole, stem)
		} else if folder := whole[:strings.LastIndexByte(whole, ' ')+1]; strings.HasSuffix(whole, "bin/") && read(folder).row == nil {
			commands = anyProgram(whole, stem)
		}
		switch {
		case strings.HasSuffix(start, "/"):
			commands = append(commands, after(start+"example ", "")...)
		case stem != "" && (len(commands) == 0 || lookUp(stem) != nil):
			commands = append(commands, after(start+" ", "")...)
		}
		for _, text := range commands {
			text = strings.TrimSpace(text)
			if does := Read(text).Does & Risky; strings.HasPrefix(text+" ", start) && does != 0 && !yield(text, does) {
				return
			}
		}
	}
}

// after lists what may follow some whole words, if the next word starts with a stem.
func after(words, stem string) []string {
	r := read(words)
	if r.row == nil && strings.HasSuffix(words, "timeout ") && stem == "" {
		words += "60 "
	}
	if r.row == nil {
		return anyProgram(words, stem)
	}
	var commands []string
	if r.awaits && r.row.next == command && (stem != "" || r.row.eg == "") {
		commands = anyProgram(words, stem)
	}
	return examples(commands, words, r.row, r.at == len(r.words))
}

// anyProgram lists commands for a place where any program may stand.
func anyProgram(words, stem string) []string {
	var commands []string
	if stem == "" {
		for _, worst := range []string{"bash -c 'any command'", "rm -rf src", "git push origin main", "gh auth token", "systemctl poweroff"} {
			commands = append(commands, words+worst)
		}
		return commands
	}
	for _, table := range tables {
		for i := range table {
			if !strings.Contains(table[i].names, stem) {
				continue
			}
			for name := range strings.FieldsSeq(table[i].names) {
				if strings.HasPrefix(name, stem) {
					commands = examples(commands, words+name+" ", &table[i], true)
				}
			}
		}
	}
	return commands
}

// examples adds a command for each risky use of a row. open is whether a subcommand may still follow.
func examples(commands []string, words string, r *row, open bool) []string {
	if r.does&Risky != 0 || r.eg != "" {
		commands = append(commands, words+r.eg)
	}
	for _, f := range r.flags {
		name, _, _ := strings.Cut(f.names, " ")
		commands = append(commands, words+strings.TrimSpace(strings.ReplaceAll(strings.ReplaceAll(name, "*", ""), "=", " ")+" "+f.eg))
	}
	if open && r.does&Unknown == 0 && r.does&Builds == 0 || open && r.next != argument {
		for i := range r.subs {
			if sub := &r.subs[i]; sub.does&Risky != 0 || len(sub.flags)+len(sub.subs) > 0 || sub.next != argument {
				name, _, _ := strings.Cut(sub.names, " ")
				commands = examples(commands, words+name+" ", sub, true)
			}
		}
		for _, rest := range openEnds[r.next] {
			commands = append(commands, words+rest)
		}
	}
	if len(commands) == 0 {
		return []string{words}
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
