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
func SedEdits(args []Arg) bool {
	return len(args) > 0 && sedObstacle(texts(args[1:]), true) == "" && SedMisread(args) == ""
}

// SedOnlyPrints reports whether the client sees that a sed changes no file: its scripts print, by line or by pattern.
// Unlike [SedReads], that approves nothing (gaps/protected-file-that-is-kept).
func SedOnlyPrints(args []Arg) bool {
	words, scripts := texts(args[1:]), 0
	for len(words) > 0 && (isFlag(words[0]) || scripts == 0 || printsMatches().MatchString(words[0])) {
		if printsMatches().MatchString(words[0]) {
			scripts++
		} else if !printingFlag().MatchString(words[0]) {
			return false
		}
		words = words[1:]
	}
	return scripts > 0 && !slices.ContainsFunc(words, isFlag)
}

// SedMisread returns the file name that keeps acceptEdits from approving a plain substitution, or "". On BSD the word
// after -i is a suffix, so the client also tries the next one as the script (gaps/sed-file-as-script).
func SedMisread(args []Arg) string {
	words := texts(args)
	script := slices.IndexFunc(words, isPlainSubstitution)
	if script < 1 || !endsInPlace().MatchString(words[script-1]) || sedObstacle(words[1:], true) != "" {
		return ""
	}
	files := slices.DeleteFunc(words[script+1:], isFlag)
	if len(files) == 0 || !isSuspectName(files[0]) {
		return ""
	}
	return files[0]
}

func isSuspectName(name string) bool {
	return suspectScript().MatchString(name) || startsAsScript().MatchString(name) || hidesWrite(name)
}

// hidesWrite reports whether the first s that has a delimiter three times after it has w or e among its flags.
// Without such an s, it is enough to start with s and end with one of them, as src/App.vue does.
func hidesWrite(text string) bool {
	for i := range len(text) - 1 {
		if text[i] != 's' {
			continue
		}
		if parts := strings.SplitN(text[i+2:], text[i+1:i+2], 3); len(parts) == 3 {
			return strings.ContainsAny(parts[2], "wWeE")
		}
	}
	return strings.HasPrefix(text, "s") && strings.ContainsAny(text[len(text)-1:], "wWeE")
}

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
	case mayEdit:
		accepted += " -i --in-place"
	case len(operands) > 1:
		return "a substitution in a file; only in a pipe"
	}
	return first(flags, func(flag string) bool { return !wordset.In(flag, accepted) })
}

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

const (
	sedAddress = `(\d+|\$|/([^/\\]|\\.)*/)`
	sedPrint   = `(` + sedAddress + `(,(` + sedAddress + `|\+\d+))?)?p`
)

var (
	printsMatches = pattern.Regexp(`^` + sedPrint + `(;` + sedPrint + `)*$`)
	printingFlag  = pattern.Regexp(`^-([nEr]+|e)$`)

	substitution = pattern.Regexp(`^s/(?:[^/\\]|\\[^/])*/(?:[^/\\]|\\[^/])*/[gpimIM]*[1-9]?[gpimIM]*$`)
	endsInPlace  = pattern.Regexp(`^-[Er]*i$`)

	// startsAsScript matches a file name that the client takes for the start of a sed command, or that has a backslash.
	startsAsScript = pattern.Regexp(strings.Join([]string{
		`^[wWe!,#]`, `^[sy][^[:alnum:]]`, `^[rR]/`, `^[acdghilnpqrtxzACDGHINPQRT]( |$)`,
		`^\d[\d,]*[acdeghilnpqrstwxyzACDGHINPQRSTW]`, `\\`,
	}, "|"))

	// suspectScript matches what the client could mistake for another sed command, even inside a pattern.
	suspectScript = pattern.Regexp(strings.Join([]string{
		`[^\x01-\x7f]`, `[{};\n]`, `^[^#]*[^s#]#`, // Other alphabets, blocks, further commands, comments.
		`[/\d$]!`, `[\d,$]\s*~\s*\d`, `,\s*[+-]`, // Addresses.
		`s\\`, `\\[|#%@]`, // Other delimiters.
		`/[^/]*\s[wWeE]`, `y[^\\].*[wWeE]|[wWeE].*y[^\\]|y[wWeE]`, // The w and e commands, also after y.
	}, "|"))
)
