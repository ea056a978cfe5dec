package advice

import (
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/pattern"
	"gatewalk/rules/shell"
)

// word is a word of a command as it is written, quotes included.
type word struct {
	pattern.Span
	text string
}

// These bound the work on a long command. Rules are about its start.
const (
	mostWords = 32
	mostBytes = 1024
)

// wordsOf returns the words of a command, up to its first operator.
func wordsOf(command string) []word {
	tokens := shell.FirstWords(command[:min(len(command), mostBytes)], mostWords)
	words := make([]word, len(tokens))
	for i, token := range tokens {
		words[i] = word{pattern.Span(token.At), token.Raw}
	}
	return words
}

// isBrokenBash reports whether a call looks half typed. A long one is rather beyond the parser.
func isBrokenBash(p *rules.Policy, call rules.Call) bool {
	return call.Tool == "Bash" && len(call.Argument) <= mostBytes && shell.Parse(call.Argument, p.Place().Home).Broken
}

// programIndex returns how many variable assignments stand before the program.
func programIndex(words []word) int {
	for i, w := range words {
		if !shell.IsAssignment(w.text) {
			return i
		}
	}
	return len(words)
}

func unquoted(text string) string {
	if !strings.ContainsAny(text, `"'`) {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, `"`, ""), "'", "")
}

func isWordByte(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' }

// isName reports whether a word looks like a subcommand or a script's name, rather than a file or a value.
func isName(text string) bool {
	return text != "" && 'a' <= text[0] && text[0] <= 'z' &&
		!strings.ContainsFunc(text, func(r rune) bool { return r > 'z' || !isWordByte(byte(r)) && !strings.ContainsRune("-_:", r) })
}
