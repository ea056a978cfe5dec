package shell

import (
	"slices"
	"strings"
)

const (
	shells = "sh bash zsh dash ksh"
	// topFolders are the names that make $VAR/name a system folder when the variable is empty.
	topFolders = "bin boot dev etc home lib lib32 lib64 media mnt opt proc root run sbin srv sys tmp usr var Users System Library Applications private"
)

var underVariable = lazily(`^\$(\{\w+\}|\w+|[@*])/+(.*)$`)

func isRemoval(name string) bool { return name == "rm" || name == "rmdir" }

// Removals returns what the command removes with rm or rmdir, also inside sh -c.
func (c *Command) Removals() []Word {
	words := c.Program()
	switch name := baseName(first(words)); {
	case isRemoval(name):
		return operandsOf(words[1:], "")
	case among(shells, name) && len(words) > 2 && isFlag(words[1].Text) && strings.HasSuffix(words[1].Text, "c"):
		var targets []Word
		for _, inner := range roughCommands(words[2].Text) {
			if program := inner.Program(); isRemoval(baseName(first(program))) {
				targets = append(targets, operandsOf(program[1:], "")...)
			}
		}
		return targets
	}
	return nil
}

// BlindRemoval is a clause that says why a removal's target could be anything, or "".
func BlindRemoval(target Word) string {
	bare := strings.ReplaceAll(target.Raw, `"`, "")
	if !startsWithAny(bare, "$`") || !strings.ContainsAny(target.Text, "$"+Unknown) {
		return ""
	}
	if strings.TrimRight(target.Text, "/*") == Unknown && (bare[0] == '`' || strings.HasPrefix(bare, "$(")) {
		return Quoted(target.Raw) + " is whatever a command prints"
	}
	if match := underVariable().FindStringSubmatch(bare); match != nil {
		rest := strings.TrimRight(match[2], "/*")
		if rest == "" || startsWithAny(rest, "*$") || among(topFolders, rest) {
			return Quoted(target.Raw) + " starts at / if the variable is empty"
		}
	}
	return ""
}

// Expanded puts the two folders that the client knows into a removal's target.
func Expanded(target Word, home, dir string) string {
	bare := strings.ReplaceAll(target.Raw, `"`, "")
	known := [][2]string{{"$HOME", home}, {"${HOME}", home}, {"$PWD", dir}, {"${PWD}", dir}}
	if i := slices.IndexFunc(known, func(k [2]string) bool { return bare == k[0] || strings.HasPrefix(bare, k[0]+"/") }); i >= 0 {
		return known[i][1] + bare[len(known[i][0]):]
	}
	return target.Text
}
