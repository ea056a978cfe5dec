package programs

import (
	"path"
	"slices"
	"strings"

	"gatewalk/rules/shell"
	"gatewalk/rules/shell/secretfiles"
)

// arguments judges the words after the prefix.
func (r *reader) arguments() {
	r.Does |= r.row.does
	r.unnamed = r.unnamed || r.row == &anyCode
	if r.row.Has(remoteShell) {
		r.Remote = strings.Join(r.afterFirstOperand(), " ")
	}
	for i := r.at; i < len(r.words); i++ {
		r.Does |= r.flagged(i)
		text := r.words[i].Text
		if r.row.does&(MoreTasks|Unknown) != 0 && IsName(text) {
			r.Does |= ByName(text) & Risky
		}
		if file := text[strings.LastIndexAny(text, "@=")+1:]; strings.ContainsAny(file, "./") && !r.Has(NamesOnly) {
			if _, secret := secretfiles.Find(strings.Replace(file, "$HOME", "~", 1), "~"); secret {
				r.Does |= Uncovers
			}
		}
	}
}

// afterFirstOperand lists the words from the second operand on.
func (r *reader) afterFirstOperand() (texts []string) {
	operands := r.operands()
	for _, word := range r.words[r.at:] {
		if texts != nil || len(operands) > 1 && word.Word == operands[1] {
			texts = append(texts, word.Text)
		}
	}
	return texts
}

// flagged returns what word i adds to the current row.
func (r *reader) flagged(i int) (does Ability) {
	for n, flag := range slices.Concat(r.row.flags, r.row.rare) {
		if flag.does == 0 || !r.isGiven(flag, i) {
			continue
		}
		if does |= flag.does; n >= len(r.row.flags) {
			r.FarFetched |= flag.does
		}
	}
	return does
}

// isGiven reports whether word i is one of a row of flags.
func (r *reader) isGiven(flag *Row, i int) bool {
	spellings := r.spellings(i)
	return slices.ContainsFunc(flag.Names, func(name string) bool {
		part := strings.Trim(name, "*")
		return slices.Contains(spellings, name) || part != "" && part != name && strings.Contains(r.words[i].Text, part)
	})
}

// longestCluster is the length of the longest word that is taken for several short flags, as -rf is.
const longestCluster = 6

// spellings returns the names under which the table may list word i.
func (r *reader) spellings(i int) []string {
	word := r.words[i].Text
	name, _, _ := strings.Cut(word, "=")
	if !IsFlag(word) {
		return []string{word, name, "*"}
	}
	all := []string{word, name}
	if i+1 < len(r.words) {
		all = append(all, word+"="+strings.ToUpper(r.words[i+1].Text))
	}
	all = append(all, word[:2]+"="+word[2:])
	if slices.Contains(r.row.valued, word[:2]) { // The rest is its value.
		return append(all, word[:2])
	}
	return append(all, SingleFlags(word)...)
}

// SingleFlags spells the flags of a word one by one: -rf is -r and -f. A word that is no flag has none.
func SingleFlags(word string) []string {
	switch {
	case !IsFlag(word):
		return nil
	case word[1] == '-' || len(word) > longestCluster:
		return []string{word}
	}
	var flags []string
	for _, letter := range word[1:] {
		flags = append(flags, "-"+string(letter))
	}
	return flags
}

// worksOnFiles is [Use.OnFiles].
func worksOnFiles(args []shell.Token) (does bool) {
	// A lone file is as likely to be run, sent or deleted.
	if len(args) < 2 || IsName(args[0].Text) {
		return false
	}
	for _, arg := range args {
		text := strings.ToLower(arg.Text)
		isLocal := strings.Contains(text, "://localhost") || strings.Contains(text, "://127.0.0.1")
		isRemote := strings.Contains(text, "@") || strings.Contains(text, "://") && !isLocal
		isHarmful := IsName(strings.TrimLeft(text, "-")) && ByName(text)&Severe != 0
		instructs := !IsFlag(text) && (IsCode(text) || listed("(instructions)", path.Ext(text)))
		if isRemote || isHarmful || instructs {
			return false
		}
		does = does || isLocal || IsName(strings.TrimPrefix(path.Ext(text), ".")) && !IsHostName(text)
	}
	return does
}
