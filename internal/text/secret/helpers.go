package secret

import (
	"strings"

	"gatewalk/rules/keys"
	"gatewalk/rules/pattern"
	"gatewalk/rules/shell"
)

// A helper such as apiKeyHelper is a command whose job is to print a credential. So what it prints
// from its own text is one, whatever that looks like.

const printers = "echo printf print log puts write write-output write-host"

var (
	// printedPart takes a format, JSON or a string with variables apart. Its groups are a variable's
	// name, and literal text. The rest is a substitution, a directive, an escape or a member's name.
	printedPart = pattern.Regexp(`\$\([^)]*\)+|\x60[^\x60]*\x60|\$\{?(?:env:)?(\w+)(?::?[-=])?|%\w+%|%[sdq]|\\[nrt]|` +
		`[\w-]+\\?["']?\s*:|([^\s"'\\$\x60{}(),]+)`)
	// hasParts tells such a word from one that is printed as it stands.
	hasParts   = pattern.Regexp(`^\$?'[^'\n]*(%[sdq]|\\[nrt]|[{:] ?")|^[^'].*[$\x60%{\\]|^[$\x60%{]|\n`)
	expression = pattern.Regexp(`\$\{\{.*?\}\}`) // Of a workflow.
	// redirected ends a command whose output goes elsewhere than to the client.
	redirected = pattern.Regexp(`[^2]>[^"']*$`)
)

// RememberHelper has what a helper prints from its own text found wherever the command is shown.
func RememberHelper(command string) {
	for _, span := range printedBy(command) {
		// A plain word is a credential only here.
		k := known{lead: command[max(span.Start-len("echo "), 0):span.Start], value: command[span.Start:span.End]}
		if ifGenerated.fits(k.value) {
			k.lead = ""
		}
		keep(k)
	}
}

// HelperReveals is [Reveals] for the command of a helper. A plain word may be a message or a label,
// unless printing it is all that the helper does.
func HelperReveals(command string) bool {
	s := scanHelper(command)
	isAll := len(s.found) == 1 && !strings.ContainsAny(command, ";&|${\n")
	for _, span := range s.found {
		if value := command[span.Start:span.End]; (isAll || ifNotName.fits(value)) && !dummy().MatchString(value) {
			return true
		}
	}
	return Reveals(command)
}

func isHelper(key string) bool { return keys.Lookup(key).PrintsSecret || key == "headersHelper" }

// helperValue is what follows the name in "apiKeyHelper": "command".
var helperValue = following(`"\s*:\s*"((?:[^"\\\n]|\\.)*)"[ \t]*(?:[,}/\r\n]|$)`)

// helper reads a helper in the text of a settings file.
func (s *scanner) helper(name string, end int) {
	if s.at(end) != '"' || !isHelper(name) {
		return
	}
	if at := helperValue().FindStringSubmatchIndex(s.text[end:]); at != nil {
		from := end + at[2]
		for _, span := range scanUnescaped(s.text[from:end+at[3]], printedBy) {
			s.found = append(s.found, pattern.Span{Start: from + span.Start, End: from + span.End})
		}
	}
}

// printedBy lists what a helper prints from its own text. As there is no telling what each program
// prints, that includes any word that is random.
func printedBy(command string) []pattern.Span {
	s := scanHelper(command)
	s.skipTo = 0
	for start, end := range s.words {
		if s.at(start-1) != '/' && isRandom(command[start:end]) {
			s.add(start, end)
		}
	}
	return merged(s.found)
}

// scanHelper finds the arguments of echo and its kin, what cat is fed, and the variables in them.
func scanHelper(command string) *scanner {
	asVariable := func(written string) string { return "$" + strings.Repeat("_", len(written)-1) }
	s := &scanner{text: expression().ReplaceAllStringFunc(command, asVariable)}
	for start, end := range s.words {
		word := s.text[start:end]
		if !among(printers, word) && word != "cat" || s.read > 4*(len(s.text)+longest) {
			continue
		}
		stop := s.commandEnd(end)
		switch text := s.text[end:stop]; {
		case redirected().MatchString(text):
		case word == "cat":
			if strings.Contains(text, "<<") {
				s.input(start, stop, plain, always)
			}
		case s.at(end) == '(' && isQuote(s.at(s.skip(end+1, `\`))):
			from, to := s.extent(end + 1)
			s.printedParts(from, s.text[from:to])
		case s.at(end) == ' ' && among("echo printf write-output write-host", word):
			isPiped := s.at(stop) == '|' && s.at(stop+1) != '|'
			for _, argument := range s.arguments(end, stop) {
				s.printedWord(argument, isPiped)
			}
		}
	}
	s.followVariables()
	return s
}

func (s *scanner) printedWord(word shell.Token, isPiped bool) {
	switch {
	case among("-n -e -ne -en --", word.Text):
	case isPiped && strings.Contains(word.Text, " "): // It may be a command, which a mask must not hide.
	case hasParts().MatchString(word.Raw):
		s.printedParts(word.At.Start, word.Raw)
	default:
		inner := strings.TrimLeft(word.Raw, `"'`)
		start := word.At.End - len(inner)
		if inner = strings.TrimRight(inner, `"'`); inner != Placeholder {
			s.add(start, start+len(inner))
		}
	}
}

func (s *scanner) printedParts(offset int, text string) {
	for _, at := range printedPart().FindAllStringSubmatchIndex(text, -1) {
		if at[2] >= 0 {
			s.noteVariable(text[at[2]:at[3]], always)
		} else if at[4] >= 0 && !among(schemes, text[at[4]:at[5]]) {
			s.take(offset+at[4], offset+at[5], always)
		}
	}
}
