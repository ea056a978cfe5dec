package readonly

import (
	"slices"
	"strings"

	"gatewalk/rules/pattern"
	"gatewalk/rules/shell/internal/wordset"
)

// SedReads reports whether a sed command is one of the two that the client knows to be harmless:
// it prints numbered lines, or makes one plain substitution in a pipe. args starts with sed itself.
func SedReads(args []Arg) bool { return len(args) > 0 && sedObstacle(texts(args[1:]), false) == "" }

// SedEdits reports whether acceptEdits approves a sed command. The substitution may then name
// files, and change them in place. args starts with sed itself.
func SedEdits(args []Arg) bool { return len(args) > 0 && sedObstacle(texts(args[1:]), true) == "" }

func sedPrints(words []string) string {
	if obstacle := sedObstacle(words, false); obstacle != "" {
		return obstacle
	}
	return looksExpanded(words)
}

func sedObstacle(words []string, mayEdit bool) string {
	var flags, operands []string
	for _, word := range words {
		switch {
		case word == "--":
		case !isFlag(word):
			operands = append(operands, word)
		case word[1] == '-':
			flags = append(flags, word)
		default:
			for _, letter := range word[1:] {
				flags = append(flags, "-"+string(letter))
			}
		}
	}
	if len(operands) == 0 {
		return "no script"
	}
	script, accepted := strings.TrimSpace(operands[0]), "-E -r --regexp-extended --posix"
	switch {
	case printsLines(script) && slices.ContainsFunc(flags,
		func(flag string) bool { return wordset.In(flag, "-n --quiet --silent") }):
		accepted += " -n --quiet --silent -z --zero-terminated"
	case !isPlainSubstitution(script):
		return "the script " + shown(script) + "; it knows only -n with line numbers, as in 1,20p, and one plain s/old/new/"
	case mayEdit && slices.ContainsFunc(flags, inPlace) && strings.Contains(strings.Join(operands[1:], ""), `\`):
		return "a backslash in the name of a file that it changes"
	case mayEdit:
		accepted += " -i --in-place"
	case len(operands) > 1:
		return "a substitution in a file; only in a pipe"
	}
	return first(flags, func(flag string) bool { return !wordset.In(flag, accepted) })
}

func inPlace(flag string) bool { return flag == "-i" || flag == "--in-place" }

// printsLines reports whether a script is p, 5p or 5,9p, or several of them.
func printsLines(script string) bool {
	for command := range strings.SplitSeq(script, ";") {
		address, prints := strings.CutSuffix(strings.TrimSpace(command), "p")
		from, to, isRange := strings.Cut(address, ",")
		if !prints || address != "" && !madeOf(from, digits) || isRange && !madeOf(to, digits) {
			return false
		}
	}
	return true
}

func isPlainSubstitution(script string) bool {
	return substitution().MatchString(script) && !suspectScript().MatchString(script)
}

var (
	substitution = pattern.Regexp(`^s/(?:[^/\\]|\\[^/])*/(?:[^/\\]|\\[^/])*/[gpimIM]*[1-9]?[gpimIM]*$`)

	// suspectScript matches what the client could mistake for another sed command, even inside a pattern.
	suspectScript = pattern.Regexp(strings.Join([]string{
		`[^\x01-\x7f]`, `[{};\n]`, `^[^#]*[^s#]#`, // Other alphabets, blocks, further commands, comments.
		`[/\d$]!`, `[\d,$]\s*~\s*\d`, `,\s*[+-]`, // Addresses.
		`s\\`, `\\[|#%@]`, // Other delimiters.
		`/[^/]*\s[wWeE]`, `y[^\\].*[wWeE]|[wWeE].*y[^\\]|y[wWeE]`, // The w and e commands, also after y.
	}, "|"))
)
